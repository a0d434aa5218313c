package dev.weir.columnar.internal.value;

import dev.weir.columnar.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * A reusable holder for one value of a DECIMAL type: its digits as a 128-bit integer. The setters
 * refuse a value with too many digits. Values that fit a {@code long} never need an object.
 */
public final class Decimal128 {
  /** The most digits that any {@code long} can hold. */
  public static final int LONG_DIGITS = 18;

  private static final long[] POWERS_OF_TEN = new long[LONG_DIGITS + 1];
  private static final BigInteger LOW_BITS = BigInteger.ONE.shiftLeft(64).subtract(BigInteger.ONE);

  static {
    POWERS_OF_TEN[0] = 1;
    for (int i = 1; i <= LONG_DIGITS; i++) {
      POWERS_OF_TEN[i] = POWERS_OF_TEN[i - 1] * 10;
    }
  }

  private final DataType.Decimal type;
  private final long limitHigh;
  private final long limitLow;
  private long high;
  private long low;

  public Decimal128(DataType.Decimal type) {
    this.type = type;
    BigInteger limit = BigInteger.TEN.pow(type.precision());
    limitHigh = limit.shiftRight(64).longValue();
    limitLow = limit.longValue();
  }

  /** Ten to a power of at most {@link #LONG_DIGITS}. */
  public static long powerOfTen(int exponent) {
    return POWERS_OF_TEN[exponent];
  }

  public DataType.Decimal type() {
    return type;
  }

  public int scale() {
    return type.scale();
  }

  public long high() {
    return high;
  }

  public long low() {
    return low;
  }

  /** Whether {@link #low} alone holds the digits. */
  public boolean isCompact() {
    return high == low >> 63;
  }

  public int signum() {
    return high < 0 ? -1 : (high | low) == 0 ? 0 : 1;
  }

  /** Sets the digits, which are already at this type's scale. */
  public Decimal128 setUnscaled(long digits) {
    return setUnscaled(digits >> 63, digits);
  }

  /** Sets the digits, which are already at this type's scale. */
  public Decimal128 setUnscaled(long newHigh, long newLow) {
    high = newHigh;
    low = newLow;
    long magnitudeLow = newHigh < 0 ? -newLow : newLow;
    long magnitudeHigh = newHigh >= 0 ? newHigh : newLow == 0 ? -newHigh : ~newHigh;
    int order = Long.compareUnsigned(magnitudeHigh, limitHigh);
    if (order > 0 || (order == 0 && Long.compareUnsigned(magnitudeLow, limitLow) >= 0)) {
      throw tooLarge(toBigDecimal());
    }
    return this;
  }

  /** Sets the sum of two sets of digits, which are already at this type's scale. */
  public Decimal128 setSum(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    long sumLow = leftLow + rightLow;
    long sumHigh = leftHigh + rightHigh + (Long.compareUnsigned(sumLow, leftLow) < 0 ? 1 : 0);
    if (((leftHigh ^ sumHigh) & (rightHigh ^ sumHigh)) < 0) {
      throw tooLarge(
          toBigDecimal(leftHigh, leftLow, scale()).add(toBigDecimal(rightHigh, rightLow, scale())));
    }
    return setUnscaled(sumHigh, sumLow);
  }

  /** Sets the value, rounding half away from zero to this type's scale. */
  public Decimal128 set(BigDecimal value) {
    // Both ends are settled first, as rescaling 1E+999999999 would compute every digit.
    long wholeDigits = (long) value.precision() - value.scale();
    if (value.signum() == 0 || wholeDigits < -scale()) {
      return setUnscaled(0);
    }
    if (wholeDigits > type.precision() - scale()) {
      throw tooLarge(value);
    }
    BigInteger digits = value.setScale(scale(), RoundingMode.HALF_UP).unscaledValue();
    return setUnscaled(digits.shiftRight(64).longValue(), digits.longValue());
  }

  /** Sets digits that are known to fit, such as those read from a column. */
  public Decimal128 load(long newHigh, long newLow) {
    high = newHigh;
    low = newLow;
    return this;
  }

  public BigDecimal toBigDecimal() {
    return toBigDecimal(high, low, scale());
  }

  public static BigDecimal toBigDecimal(long high, long low, int scale) {
    if (high == low >> 63) {
      return BigDecimal.valueOf(low, scale);
    }
    var digits = BigInteger.valueOf(high).shiftLeft(64).or(BigInteger.valueOf(low).and(LOW_BITS));
    return new BigDecimal(digits, scale);
  }

  /** Orders two values of one scale. */
  public static int compare(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    return leftHigh != rightHigh
        ? Long.compare(leftHigh, rightHigh)
        : Long.compareUnsigned(leftLow, rightLow);
  }

  @Override
  public String toString() {
    return toBigDecimal().toPlainString();
  }

  private BadValueException tooLarge(BigDecimal value) {
    return new BadValueException(value + " does not fit " + type);
  }
}
