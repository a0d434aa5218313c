package dev.weir.columnar.internal.kernel;

import static dev.weir.columnar.internal.value.Decimal128.LONG_DIGITS;
import static dev.weir.columnar.internal.value.Decimal128.powerOfTen;

import dev.weir.columnar.internal.expression.Scratch;
import dev.weir.columnar.internal.value.Decimal128;
import java.math.RoundingMode;

/**
 * Exact arithmetic on DECIMAL. The result takes the scale of its holder, rounding half away from
 * zero. Operands of up to 18 digits stay in primitives; longer ones go through BigDecimal.
 */
public final class Decimals {
  private Decimals() {}

  public static int compare(Decimal128 left, Decimal128 right) {
    int scale = Math.max(left.scale(), right.scale());
    if (widens(left, scale) && widens(right, scale)) {
      return Decimal128.compare(
          high(left, scale), low(left, scale), high(right, scale), low(right, scale));
    }
    return left.toBigDecimal().compareTo(right.toBigDecimal());
  }

  public static Decimal128 add(Decimal128 left, Decimal128 right, @Scratch Decimal128 sum) {
    int scale = sum.scale();
    if (widens(left, scale) && widens(right, scale)) {
      return sum.setSum(high(left, scale), low(left, scale), high(right, scale), low(right, scale));
    }
    return sum.set(left.toBigDecimal().add(right.toBigDecimal()));
  }

  public static Decimal128 subtract(
      Decimal128 left, Decimal128 right, @Scratch Decimal128 difference) {
    int scale = difference.scale();
    if (widens(left, scale) && widens(right, scale)) {
      long rightLow = low(right, scale);
      return difference.setSum(
          high(left, scale),
          low(left, scale),
          negatedHigh(high(right, scale), rightLow),
          -rightLow);
    }
    return difference.set(left.toBigDecimal().subtract(right.toBigDecimal()));
  }

  public static Decimal128 multiply(
      Decimal128 left, Decimal128 right, @Scratch Decimal128 product) {
    if (left.isCompact() && right.isCompact() && product.scale() == left.scale() + right.scale()) {
      return product.setUnscaled(
          Math.multiplyHigh(left.low(), right.low()), left.low() * right.low());
    }
    return product.set(left.toBigDecimal().multiply(right.toBigDecimal()));
  }

  public static Decimal128 divide(Decimal128 left, Decimal128 right, @Scratch Decimal128 quotient) {
    if (right.signum() == 0) {
      throw Arithmetic.divisionByZero();
    }
    int scale = quotient.scale() + right.scale();
    if (isSmall(left, scale) && isSmall(right, right.scale())) {
      return quotient.setUnscaled(dividedHalfUp(low(left, scale), right.low()));
    }
    return quotient.set(
        left.toBigDecimal().divide(right.toBigDecimal(), quotient.scale(), RoundingMode.HALF_UP));
  }

  public static Decimal128 remainder(
      Decimal128 left, Decimal128 right, @Scratch Decimal128 remainder) {
    if (right.signum() == 0) {
      throw Arithmetic.divisionByZero();
    }
    int scale = remainder.scale();
    if (isSmall(left, scale) && isSmall(right, scale)) {
      return remainder.setUnscaled(low(left, scale) % low(right, scale));
    }
    return remainder.set(left.toBigDecimal().remainder(right.toBigDecimal()));
  }

  public static Decimal128 negate(Decimal128 value, @Scratch Decimal128 negated) {
    return negated.load(negatedHigh(value.high(), value.low()), -value.low());
  }

  public static Decimal128 abs(Decimal128 value, @Scratch Decimal128 negated) {
    return value.signum() < 0 ? negate(value, negated) : value;
  }

  public static Decimal128 round(
      RoundingMode mode, Decimal128 value, long digits, @Scratch Decimal128 rounded) {
    if (digits >= value.scale() || (mode == RoundingMode.HALF_UP && digits == rounded.scale())) {
      return convert(value, rounded);
    }
    return rounded.set(value.toBigDecimal().setScale(Arithmetic.bounded(digits), mode));
  }

  public static Decimal128 convert(Decimal128 value, @Scratch Decimal128 converted) {
    int scale = converted.scale();
    if (widens(value, scale)) {
      return converted.setUnscaled(high(value, scale), low(value, scale));
    }
    int dropped = value.scale() - scale;
    if (dropped > 0 && dropped <= LONG_DIGITS && isSmall(value, value.scale())) {
      return converted.setUnscaled(dividedHalfUp(value.low(), powerOfTen(dropped)));
    }
    return converted.set(value.toBigDecimal());
  }

  /** Whether {@link #high} and {@link #low} can give the value at this scale. */
  private static boolean widens(Decimal128 value, int scale) {
    int added = scale - value.scale();
    return added == 0 || (added > 0 && added <= LONG_DIGITS && value.isCompact());
  }

  /** Whether the value at this scale is a {@code long} that can be negated. */
  private static boolean isSmall(Decimal128 value, int scale) {
    return widens(value, scale)
        && high(value, scale) == low(value, scale) >> 63
        && low(value, scale) != Long.MIN_VALUE;
  }

  private static long high(Decimal128 value, int scale) {
    return scale == value.scale()
        ? value.high()
        : Math.multiplyHigh(value.low(), powerOfTen(scale - value.scale()));
  }

  private static long low(Decimal128 value, int scale) {
    return value.low() * powerOfTen(scale - value.scale());
  }

  private static long negatedHigh(long high, long low) {
    return low == 0 ? -high : ~high;
  }

  private static long dividedHalfUp(long dividend, long divisor) {
    long rest = Math.abs(dividend % divisor);
    long awayFromZero = (dividend ^ divisor) < 0 ? -1 : 1;
    return dividend / divisor + (rest >= Math.abs(divisor) - rest ? awayFromZero : 0);
  }
}
