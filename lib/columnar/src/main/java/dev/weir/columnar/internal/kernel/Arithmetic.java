package dev.weir.columnar.internal.kernel;

import dev.weir.columnar.internal.value.BadValueException;
import dev.weir.columnar.internal.value.Decimal128;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Arithmetic on BIGINT and DOUBLE. Integer overflow and any division by zero are errors. */
public final class Arithmetic {
  /** More digits than this change no double. */
  private static final int MOST_DIGITS = 350;

  private Arithmetic() {}

  public static long add(long left, long right) {
    long sum = left + right;
    if (((left ^ sum) & (right ^ sum)) < 0) {
      throw overflow(left + " + " + right);
    }
    return sum;
  }

  public static double add(double left, double right) {
    return left + right;
  }

  public static long subtract(long left, long right) {
    long difference = left - right;
    if (((left ^ right) & (left ^ difference)) < 0) {
      throw overflow(left + " - " + right);
    }
    return difference;
  }

  public static double subtract(double left, double right) {
    return left - right;
  }

  public static long multiply(long left, long right) {
    long product = left * right;
    if (Math.multiplyHigh(left, right) != product >> 63) {
      throw overflow(left + " * " + right);
    }
    return product;
  }

  public static double multiply(double left, double right) {
    return left * right;
  }

  public static long divide(long left, long right) {
    return right == -1 ? negate(left) : left / nonZero(right);
  }

  public static double divide(double left, double right) {
    return left / nonZero(right);
  }

  public static long remainder(long left, long right) {
    return left % nonZero(right);
  }

  public static double remainder(double left, double right) {
    return left % nonZero(right);
  }

  public static long negate(long value) {
    return subtract(0, value);
  }

  public static double negate(double value) {
    return -value;
  }

  public static long abs(long value) {
    return value < 0 ? negate(value) : value;
  }

  public static double abs(double value) {
    return Math.abs(value);
  }

  public static long round(RoundingMode mode, long value, long digits) {
    if (digits >= 0) {
      return value;
    }
    BigDecimal rounded = BigDecimal.valueOf(value).setScale(bounded(digits), mode);
    if (rounded.toBigInteger().bitLength() >= Long.SIZE) {
      throw overflow("rounding " + value);
    }
    return rounded.longValue();
  }

  /** Rounds the number as it prints, so 1.005 becomes 1.01 although its double is just below. */
  public static double round(RoundingMode mode, double value, long digits) {
    if (!Double.isFinite(value)) {
      return value;
    }
    if (digits == 0 && (mode == RoundingMode.FLOOR || mode == RoundingMode.CEILING)) {
      return (mode == RoundingMode.FLOOR ? Math.floor(value) : Math.ceil(value)) + 0.0;
    }
    if (mode == RoundingMode.HALF_UP && digits >= 0 && digits <= Decimal128.LONG_DIGITS) {
      double factor = (double) Decimal128.powerOfTen((int) digits);
      double scaled = value * factor;
      double nearest = Math.rint(scaled);
      // Far from a tie, the error of that multiplication cannot change the outcome.
      if (Math.abs(scaled) < 1e9 && Math.abs(scaled - nearest) < 0.499) {
        return nearest / factor + 0.0;
      }
    }
    return BigDecimal.valueOf(value).setScale(bounded(digits), mode).doubleValue();
  }

  static BadValueException divisionByZero() {
    return new BadValueException("division by zero, which NULLIF(divisor, 0) would turn into null");
  }

  static int bounded(long digits) {
    return (int) Math.max(-MOST_DIGITS, Math.min(MOST_DIGITS, digits));
  }

  private static long nonZero(long divisor) {
    if (divisor == 0) {
      throw divisionByZero();
    }
    return divisor;
  }

  private static double nonZero(double divisor) {
    if (divisor == 0) {
      throw divisionByZero();
    }
    return divisor;
  }

  private static BadValueException overflow(String operation) {
    return new BadValueException(
        operation + " overflows BIGINT; cast to DECIMAL(38, 0) or DOUBLE first");
  }
}
