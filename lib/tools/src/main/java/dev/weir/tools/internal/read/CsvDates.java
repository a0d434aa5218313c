package dev.weir.tools.internal.read;

import dev.weir.tools.CsvOptions.DateOrder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates with the year last, which mean different days in different countries. */
final class CsvDates {
  /** A short year counts only after a slash, since 1.2.10 is more likely a version. */
  private static final Pattern YEAR_LAST =
      Pattern.compile(
          "(?<first>\\d{1,2})([/.-])(?<second>\\d{1,2})\\2(?<year>\\d{4}|(?<=/)\\d{2})"
              + "(?:(?:T|,? )(?<hour>\\d{1,2}):(?<minute>\\d{2})"
              + "(?::(?<seconds>\\d{2})(?<fraction>\\.\\d{1,9})?)?"
              + "(?:\\h?(?<half>[AaPp])[Mm])?(?: ?(?<zone>Z|[-+]\\d{2}:?\\d{2}))?)?");

  private static final int FIRST_SHORT_YEAR = 1970;

  private CsvDates() {}

  static boolean matches(String cell) {
    return YEAR_LAST.matcher(cell).matches();
  }

  /** The cell in ISO 8601, or nothing if there is no such date or time. */
  static Optional<String> yearFirst(String cell, DateOrder order) {
    Matcher parts = YEAR_LAST.matcher(cell);
    if (!parts.matches()) {
      return Optional.empty();
    }
    int year = number(parts, "year");
    if (parts.group("year").length() == 2) {
      year = FIRST_SHORT_YEAR + Math.floorMod(year - FIRST_SHORT_YEAR, 100);
    }
    int month = number(parts, order == DateOrder.MDY ? "first" : "second");
    int day = number(parts, order == DateOrder.MDY ? "second" : "first");
    try {
      String date = LocalDate.of(year, month, day).toString();
      return Optional.of(parts.group("hour") == null ? date : date + "T" + time(parts));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private static String time(Matcher parts) {
    int hour = number(parts, "hour");
    if (parts.group("half") != null) {
      hour = hour % 12 + (parts.group("half").equalsIgnoreCase("p") ? 12 : 0);
    }
    return LocalTime.of(hour, number(parts, "minute"), number(parts, "seconds"))
            .format(DateTimeFormatter.ISO_LOCAL_TIME)
        + Objects.requireNonNullElse(parts.group("fraction"), "")
        + Objects.requireNonNullElse(parts.group("zone"), "");
  }

  private static int number(Matcher parts, String name) {
    return parts.group(name) == null ? 0 : Integer.parseInt(parts.group(name));
  }
}
