package dev.weir.columnar.internal.kernel;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.columnar.internal.batch.Cell;
import dev.weir.columnar.internal.expression.Scratch;
import dev.weir.columnar.internal.expression.Warning;
import dev.weir.columnar.internal.format.JsonEncoder;
import dev.weir.columnar.internal.text.Ascii;
import dev.weir.columnar.internal.text.NumberText;
import dev.weir.columnar.internal.text.TimeText;
import dev.weir.columnar.internal.value.BadValueException;
import dev.weir.columnar.internal.value.Bytes;
import dev.weir.columnar.internal.value.Decimal128;

/** CAST to and from STRING. Spaces around text that is read are ignored. */
public final class TextConversions {
  private static final byte[] TRUE = "TRUE".getBytes(US_ASCII);
  private static final byte[] FALSE = "FALSE".getBytes(US_ASCII);

  private static final int EPOCH_SECONDS_DIGITS = 10;

  private TextConversions() {}

  public static Bytes format(boolean value, @Scratch Bytes text) {
    byte[] word = value ? TRUE : FALSE;
    return text.clear().append(word, 0, word.length);
  }

  public static Bytes format(long value, @Scratch Bytes text) {
    NumberText.appendLong(value, text.clear());
    return text;
  }

  public static Bytes format(float value, @Scratch Bytes text) {
    NumberText.appendFloat(value, text.clear());
    return text;
  }

  public static Bytes format(double value, @Scratch Bytes text) {
    NumberText.appendDouble(value, text.clear());
    return text;
  }

  public static Bytes format(Decimal128 value, @Scratch Bytes text) {
    NumberText.appendDecimal(value, text.clear());
    return text;
  }

  public static Bytes format(Cell nested, @Scratch Bytes json) {
    JsonEncoder.encodeValue(nested.column(), nested.row(), json.clear());
    return json;
  }

  public static Bytes formatDate(int date, @Scratch Bytes text) {
    TimeText.appendDate(date, text.clear());
    return text;
  }

  public static Bytes formatTime(long time, @Scratch Bytes text) {
    TimeText.appendTime(time, text.clear());
    return text;
  }

  public static Bytes formatTimestamp(int precision, long ticks, @Scratch Bytes text) {
    TimeText.appendSql(ticks, precision, text.clear());
    return text;
  }

  /** For a function of text, whose user probably expects the spelling that the record has. */
  public static Bytes timestampAsText(
      String source, int precision, long ticks, @Scratch Bytes text, @Scratch Warning spelling) {
    formatTimestamp(precision, ticks, text);
    if (!spelling.isRaised()) {
      spelling.raise(
          source
              + " is a TIMESTAMP, so as text it is spelled like '2026-03-14 18:05:00', whatever the record has."
              + " Compare it with a time, use DATE_FORMAT, or declare it as STRING in CREATE TABLE.");
    }
    return text;
  }

  /** STRING and BYTES differ only in how they are shown. */
  public static Bytes same(Bytes value) {
    return value;
  }

  public static boolean toBoolean(Bytes text) {
    int start = start(text);
    int end = end(text);
    if (end - start == 1 && (text.array()[start] == '0' || text.array()[start] == '1')) {
      return text.array()[start] == '1';
    }
    boolean isTrue = spells(text, start, end, TRUE);
    if (isTrue || spells(text, start, end, FALSE)) {
      return isTrue;
    }
    throw new BadValueException(BadValueException.quote(text.toString()) + " is not TRUE or FALSE");
  }

  public static long toBigint(Bytes text) {
    return NumberText.parseLong(text.array(), start(text), end(text));
  }

  public static float toFloat(Bytes text) {
    return NumberText.parseFloat(text.array(), start(text), end(text));
  }

  public static double toDouble(Bytes text) {
    return NumberText.parseDouble(text.array(), start(text), end(text));
  }

  public static Decimal128 toDecimal(Bytes text, @Scratch Decimal128 decimal) {
    NumberText.parseDecimal(text.array(), start(text), end(text), decimal);
    return decimal;
  }

  public static long toTime(Bytes text) {
    return TimeText.parseTime(text.array(), start(text), end(text));
  }

  /** Year-first text, or a count since 1970 whose length tells its unit. */
  public static long toTimestamp(int precision, Bytes text) {
    int start = start(text);
    int end = end(text);
    int fractionDigits = end - start - EPOCH_SECONDS_DIGITS;
    if (fractionDigits >= 0
        && fractionDigits <= 9
        && fractionDigits % 3 == 0
        && Ascii.digitsEnd(text.array(), start, end) == end) {
      return Conversions.toTimestamp(
          fractionDigits, precision, NumberText.parseLong(text.array(), start, end));
    }
    return TimeText.parseTimestamp(text.array(), start, end, precision);
  }

  private static boolean spells(Bytes text, int start, int end, byte[] upperCase) {
    boolean same = end - start == upperCase.length;
    for (int i = 0; same && i < upperCase.length; i++) {
      same = (text.array()[start + i] & ~0x20) == upperCase[i];
    }
    return same;
  }

  private static int start(Bytes text) {
    int start = 0;
    int end = end(text);
    while (start < end && isSpace(text.array()[start])) {
      start++;
    }
    return start;
  }

  private static int end(Bytes text) {
    int end = text.length();
    while (end > 0 && isSpace(text.array()[end - 1])) {
      end--;
    }
    return end;
  }

  private static boolean isSpace(byte character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
  }
}
