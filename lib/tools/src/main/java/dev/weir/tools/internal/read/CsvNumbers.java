package dev.weir.tools.internal.read;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a cell into a JSON number by rewriting its text, so that every digit is kept. */
final class CsvNumbers {
  private static final int LONGEST = 100;
  private static final int DIGITS_THAT_ALWAYS_FIT = 18;
  private static final Pattern PLAIN = form("\\.", "");
  private static final Pattern WITH_POINT = form("\\.", grouped(","));
  private static final Pattern WITH_COMMA = form(",", grouped("."));
  private static final Pattern NOT_A_DIGIT = Pattern.compile("\\D");
  private static final Pattern LEADING_ZERO_OR_PLUS = Pattern.compile("(?:0\\d|\\+\\d)\\d*");
  private static final Pattern INTEGER = Pattern.compile("-?\\d+");

  private static final Pattern WITH_UNIT =
      Pattern.compile("-?\\p{Sc}\\h?-?\\d[\\d.,]*|-?\\d[\\d.,]*\\h?[\\p{Sc}%]");

  private CsvNumbers() {}

  /** As in $5 or 12%. */
  static boolean hasUnit(String cell) {
    return WITH_UNIT.matcher(cell).matches();
  }

  /** Reads a number with a decimal point and no groups, or gives null. */
  static @Nullable String readPlain(String cell) {
    return read(cell, PLAIN);
  }

  /** Reads a number with this decimal mark, whose digits may be in groups, or gives null. */
  static @Nullable String read(String cell, char decimalMark) {
    return read(cell, decimalMark == ',' ? WITH_COMMA : WITH_POINT);
  }

  /** Postal codes, phone numbers, and ids too long for a 64-bit integer. */
  static boolean isCode(String cell) {
    if (cell.length() > DIGITS_THAT_ALWAYS_FIT && INTEGER.matcher(cell).matches()) {
      return cell.length() > LONGEST
          || cell.startsWith("0")
          || new BigInteger(cell).bitLength() >= Long.SIZE;
    }
    return (cell.startsWith("0") || cell.startsWith("+"))
        && LEADING_ZERO_OR_PLUS.matcher(cell).matches();
  }

  private static @Nullable String read(String cell, Pattern form) {
    if (cell.isEmpty() || cell.length() > LONGEST || Character.isLetter(cell.charAt(0))) {
      return null;
    }
    Matcher parts = form.matcher(cell);
    if (!parts.matches() || (parts.group(2) == null && parts.group(3) == null)) {
      return null;
    }
    String whole = parts.group(2) == null ? "0" : parts.group(2);
    return (parts.group(1) == null ? "" : "-")
        + (form == PLAIN ? whole : NOT_A_DIGIT.matcher(whole).replaceAll(""))
        + (parts.group(3) == null ? "" : "." + parts.group(3))
        + (parts.group(4) == null ? "" : parts.group(4));
  }

  private static Pattern form(String mark, String groupedDigits) {
    return Pattern.compile(
        "(?:([-\u2212])|\\+)?(0|[1-9]\\d*"
            + groupedDigits
            + ")?(?:"
            + mark
            + "(\\d+))?([eE][-+]?\\d{1,3})?");
  }

  private static String grouped(String mark) {
    return "|[1-9]\\d{0,2}(?:[" + mark + " '\u2019\u00A0\u202F]\\d{3})+";
  }
}
