package dev.weir.columnar.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.columnar.internal.value.BadValueException;
import dev.weir.columnar.internal.value.Bytes;
import dev.weir.columnar.internal.value.Decimal128;

/** The digits and words of which numbers and times are made. */
public final class Ascii {
  private Ascii() {}

  /** Where the run of digits that starts at {@code from} ends. */
  public static int digitsEnd(byte[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at;
  }

  /** The value of a run of at most 18 digits. */
  static long digitsValue(byte[] text, int from, int to) {
    long value = 0;
    for (int at = from; at < to; at++) {
      value = value * 10 + (text[at] - '0');
    }
    return value;
  }

  /**
   * The value of 1 to 16 digits, read eight at a time. It is negative for any other text, and where
   * the array ends too soon for that.
   */
  public static long quickValue(byte[] text, int from, int to) {
    int count = to - from;
    if (count < 1 || count > 2 * Long.BYTES || from > text.length - Long.BYTES) {
      return -1;
    }
    if (count <= Long.BYTES) {
      return wordValue(text, from, count);
    }
    long high = wordValue(text, from, count - Long.BYTES);
    long low = wordValue(text, to - Long.BYTES, Long.BYTES);
    return (high | low) < 0 ? -1 : high * 100_000_000 + low;
  }

  private static long wordValue(byte[] text, int from, int count) {
    // The shift drops the bytes after the digits, and puts zeros before them.
    long digits =
        (Bytes.rawLong(text, from) ^ 0x3030303030303030L) << (Long.SIZE - Byte.SIZE * count);
    if (((digits | (digits + 0x7676767676767676L)) & 0x8080808080808080L) != 0) {
      return -1;
    }
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00ff00ff00ff00ffL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000ffff0000ffffL;
    return (fours * 10_000 + (fours >>> 32)) & 0xffffffffL;
  }

  /** Appends the number without its sign, with zeros in front up to the width. */
  static void appendDigits(long value, int width, Bytes into) {
    // Negative, as the least long has no positive twin.
    long rest = value > 0 ? -value : value;
    int count = width;
    while (count <= Decimal128.LONG_DIGITS && rest <= -Decimal128.powerOfTen(count)) {
      count++;
    }
    int start = into.extend(count);
    byte[] array = into.array();
    for (int at = start + count - 1; at >= start; at--) {
      array[at] = (byte) ('0' - rest % 10);
      rest /= 10;
    }
  }

  /** Whether the text is this lower-case word, in any letter case. */
  public static boolean spells(byte[] text, int from, int to, String word) {
    boolean same = to - from == word.length();
    for (int i = 0; same && i < word.length(); i++) {
      same = (text[from + i] | 0x20) == word.charAt(i);
    }
    return same;
  }

  /** The text in quotes, then what is wrong with it. */
  public static BadValueException bad(byte[] text, int from, int to, String complaint) {
    String start = new String(text, from, Math.min(to - from, 256), UTF_8);
    return new BadValueException(BadValueException.quote(start) + " " + complaint);
  }
}
