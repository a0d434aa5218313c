package dev.weir.columnar.internal.format;

import static dev.weir.columnar.DataType.Decimal.MAX_PRECISION;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.text.Ascii;
import dev.weir.columnar.internal.text.TimeText;
import dev.weir.columnar.internal.value.BadValueException;
import dev.weir.columnar.internal.value.Bytes;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Set;

/** The narrowest type that holds some JSON strings, numbers and booleans. Order plays no part. */
final class ScalarInference {
  /** TIMESTAMP(9) reaches about 292 years either side of 1970. */
  private static final long NANOSECOND_RANGE_MILLIS = Long.MAX_VALUE / 1_000_000 - 1000;

  /** Integers this short fit every number type, so the commonest numbers need no parsing. */
  private static final int EXACT_DIGITS = 15;

  private enum Trait {
    TEXT,
    BOOLEAN,
    NUMBER,
    FRACTION,
    BEYOND_DOUBLE,
    BEYOND_BIGINT,
    DATE,
    TIME_OF_DAY,
    NANOSECONDS,
    BEYOND_NANOSECONDS
  }

  private final Set<Trait> seen = EnumSet.noneOf(Trait.class);
  private long wholeDigits;
  private long scale;

  /** Takes a checked value that is not null. */
  void add(byte[] json, int from, int to, Bytes scratch) {
    if (seen.contains(Trait.TEXT)) {
      note(Trait.NUMBER, json[from] == '-' || Character.isDigit(json[from]));
      return;
    }
    switch (json[from]) {
      case 't', 'f' -> seen.add(Trait.BOOLEAN);
      case '"' -> addString(JsonStrings.unquote(json, from, to, scratch).array(), scratch.length());
      default -> addNumber(json, from, to);
    }
  }

  void addAll(ScalarInference other) {
    seen.addAll(other.seen);
    wholeDigits = Math.max(wholeDigits, other.wholeDigits);
    scale = Math.max(scale, other.scale);
  }

  boolean mixesNumbersAndText() {
    return seen.contains(Trait.NUMBER) && seen.contains(Trait.TEXT);
  }

  DataType type() {
    Set<Trait> kinds = EnumSet.of(Trait.TEXT, Trait.BOOLEAN, Trait.NUMBER, Trait.DATE);
    kinds.retainAll(seen);
    if (kinds.size() != 1 || seen.contains(Trait.TEXT)) {
      return DataType.STRING;
    }
    if (seen.contains(Trait.BOOLEAN)) {
      return DataType.BOOLEAN;
    }
    return seen.contains(Trait.NUMBER) ? numberType() : timeType();
  }

  private DataType numberType() {
    if (seen.contains(Trait.FRACTION) && !seen.contains(Trait.BEYOND_DOUBLE)) {
      return DataType.DOUBLE;
    }
    if (!seen.contains(Trait.FRACTION) && !seen.contains(Trait.BEYOND_BIGINT)) {
      return DataType.BIGINT;
    }
    return wholeDigits + scale <= MAX_PRECISION
        ? DataType.decimal(MAX_PRECISION, (int) scale)
        : DataType.STRING;
  }

  private DataType timeType() {
    if (seen.contains(Trait.NANOSECONDS)) {
      return seen.contains(Trait.BEYOND_NANOSECONDS) ? DataType.STRING : new DataType.Timestamp(9);
    }
    return seen.contains(Trait.TIME_OF_DAY) ? new DataType.Timestamp(6) : DataType.DATE;
  }

  private void addNumber(byte[] json, int from, int to) {
    if (to - from <= EXACT_DIGITS && Ascii.digitsEnd(json, from, to) == to) {
      seen.add(Trait.NUMBER);
      wholeDigits = Math.max(wholeDigits, to - from);
      return;
    }
    String text = new String(json, from, to - from, UTF_8);
    BigDecimal number;
    try {
      number = new BigDecimal(text);
    } catch (NumberFormatException exponentOverflow) {
      seen.add(Trait.TEXT);
      return;
    }
    if (Double.isInfinite(Double.parseDouble(text))) {
      seen.add(Trait.TEXT);
      return;
    }
    seen.add(Trait.NUMBER);
    if (text.chars().anyMatch(character -> character == '.' || character > '9')) {
      seen.add(Trait.FRACTION);
    } else if (JsonNumberReader.isIntegerBeyondDouble(json, from, to)) {
      seen.add(Trait.BEYOND_DOUBLE);
      note(Trait.BEYOND_BIGINT, number.toBigInteger().bitLength() >= Long.SIZE);
    }
    wholeDigits = Math.max(wholeDigits, (long) number.precision() - number.scale());
    scale = Math.max(scale, number.scale());
  }

  private void addString(byte[] text, int length) {
    if (!JsonTimeReader.looksLikeDate(text, 0, length)) {
      seen.add(Trait.TEXT);
      return;
    }
    long millis;
    try {
      millis = TimeText.parseTimestamp(text, 0, length, 3);
    } catch (BadValueException notATime) {
      seen.add(Trait.TEXT);
      return;
    }
    int fractionDigits = TimeText.fractionDigits(text, 0, length);
    seen.add(fractionDigits > 9 ? Trait.TEXT : Trait.DATE);
    note(Trait.TIME_OF_DAY, TimeText.dateEnd(text, 0, length) < length);
    note(Trait.NANOSECONDS, fractionDigits > 6);
    note(Trait.BEYOND_NANOSECONDS, Math.abs(millis) > NANOSECOND_RANGE_MILLIS);
  }

  private void note(Trait trait, boolean present) {
    if (present) {
      seen.add(trait);
    }
  }
}
