package dev.weir.columnar.internal.text;

import static dev.weir.columnar.internal.value.Decimal128.LONG_DIGITS;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.value.Bytes;
import dev.weir.columnar.internal.value.Decimal128;
import java.math.BigDecimal;

/**
 * DOUBLE and, where {@code single} is true, FLOAT as text. Everyday values are converted here with
 * exact arithmetic. The rest go to Jackson, since Java 17 prints other digits than later versions.
 */
final class FloatingText {
  private static final int DOUBLE_BITS = 53;
  private static final int FLOAT_BITS = 24;

  /** Ten to a higher power is not an exact FLOAT. */
  private static final int FLOAT_POWERS = 10;

  /** The fraction of a smaller value overflows a long while it is printed. */
  private static final double LEAST_FIXED_POINT = 0x1p-8;

  private static final int USUAL_LENGTH = 64;
  private static final ThreadLocal<char[]> CHARS =
      ThreadLocal.withInitial(() -> new char[USUAL_LENGTH]);

  private FloatingText() {}

  static double parse(byte[] text, int from, int to, boolean single) {
    int start = NumberText.afterSign(text, from, to);
    double magnitude;
    if (Ascii.spells(text, start, to, "nan")) {
      return Double.NaN;
    } else if (Ascii.spells(text, start, to, "infinity") || Ascii.spells(text, start, to, "inf")) {
      magnitude = Double.POSITIVE_INFINITY;
    } else {
      magnitude = parseMagnitude(text, from, to, single);
      if (Double.isInfinite(magnitude)) {
        throw NumberText.doesNotFit(text, from, to, single ? DataType.FLOAT : DataType.DOUBLE);
      }
    }
    return text[from] == '-' ? -magnitude : magnitude;
  }

  static void append(double value, boolean single, Bytes into) {
    if (Double.isNaN(value)) {
      into.append("NaN");
      return;
    }
    if (Math.copySign(1, value) < 0) {
      into.append((byte) '-');
    }
    double magnitude = Math.abs(value);
    int bits = single ? FLOAT_BITS : DOUBLE_BITS;
    if (magnitude == 0 || (magnitude >= LEAST_FIXED_POINT && Math.getExponent(magnitude) < bits)) {
      long whole = (long) magnitude;
      Ascii.appendDigits(whole, 1, into);
      appendFraction(magnitude - (double) whole, bits - Math.getExponent(magnitude), into);
      return;
    }
    String digits =
        single
            ? NumberOutput.toString((float) magnitude, true)
            : NumberOutput.toString(magnitude, true);
    if (magnitude >= (single ? 1e-6f : 1e-6) && magnitude < (single ? 1e21f : 1e21)) {
      BigDecimal exact = new BigDecimal(digits).stripTrailingZeros();
      digits = exact.setScale(Math.max(1, exact.scale())).toPlainString();
    }
    into.append(digits);
  }

  private static double parseMagnitude(byte[] text, int from, int to, boolean single) {
    int start = NumberText.afterSign(text, from, to);
    int end = NumberText.mantissaEnd(text, from, to);
    if (end - start <= LONG_DIGITS) {
      long digits = 0;
      long exponent = NumberText.wholeDigits(text, from, end, to);
      for (int at = start; at < end; at++) {
        if (text[at] != '.') {
          digits = digits * 10 + (text[at] - '0');
          exponent--;
        }
      }
      // With two exact operands, one operation rounds correctly.
      if (digits <= 1L << (single ? FLOAT_BITS : DOUBLE_BITS)
          && Math.abs(exponent) <= (single ? FLOAT_POWERS : LONG_DIGITS)) {
        double power = (double) Decimal128.powerOfTen((int) Math.abs(exponent));
        double result = exponent < 0 ? (double) digits / power : (double) digits * power;
        return single ? (float) result : result;
      }
    }
    int length = to - start;
    char[] chars = length <= USUAL_LENGTH ? CHARS.get() : new char[length];
    for (int i = 0; i < length; i++) {
      chars[i] = (char) text[start + i];
    }
    return single
        ? NumberInput.parseFloat(chars, 0, length, true)
        : NumberInput.parseDouble(chars, 0, length, true);
  }

  /**
   * Appends digits until they lie nearer to this value than to either neighbour.
   *
   * @param halfGapBits halfway to a neighbour is two to the power of minus this
   */
  private static void appendFraction(double fraction, int halfGapBits, Bytes into) {
    into.append((byte) '.');
    if (fraction == 0) {
      into.append((byte) '0');
      return;
    }
    int shift = halfGapBits;
    long rest = (long) Math.scalb(fraction, shift);
    long halfGap = 1;
    while (true) {
      // Times ten, as times five with one bit less after the point.
      rest *= 5;
      halfGap *= 5;
      long one = 1L << --shift;
      long digit = rest >>> shift;
      rest &= one - 1;
      boolean canStop = rest < halfGap;
      boolean canRoundUp = one - rest < halfGap;
      boolean upIsNearer = 2 * rest > one || (2 * rest == one && digit % 2 == 1);
      into.append((byte) ('0' + digit + (canRoundUp && (!canStop || upIsNearer) ? 1 : 0)));
      if (canStop || canRoundUp) {
        return;
      }
    }
  }
}
