package dev.weir.core.internal;

import dev.weir.core.WeirException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write and read them. */
public final class Durations {
  private record Unit(String name, long millis) {}

  private static final List<Unit> UNITS =
      List.of(
          new Unit("d", 86_400_000),
          new Unit("h", 3_600_000),
          new Unit("m", 60_000),
          new Unit("s", 1_000),
          new Unit("ms", 1));
  private static final Pattern PART =
      Pattern.compile("\\G(\\d{1,19}(?:\\.\\d{1,9})?) ?(ms|s|m|h|d) ?");

  private Durations() {}

  /**
   * Reads {@code 500ms}, {@code 30s}, {@code 1.5h}, {@code 7d}, {@code 1h30m} or ISO 8601. The
   * result is not negative, and its milliseconds fit a {@code long}.
   */
  public static Duration parse(String text) {
    String folded = text.strip().toLowerCase(Locale.ROOT);
    try {
      long millis = folded.startsWith("p") ? Duration.parse(folded).toMillis() : millisOf(folded);
      if (millis >= 0) {
        return Duration.ofMillis(millis);
      }
    } catch (DateTimeParseException | ArithmeticException e) {
      throw notADuration(text);
    }
    throw notADuration(text);
  }

  /** The two largest units, as in {@code 1h 30m}. */
  public static String format(Duration duration) {
    if (duration.isNegative()) {
      return "-" + format(duration.negated());
    }
    long left = duration.toMillis();
    var parts = new ArrayList<String>();
    int unitsShown = 0;
    for (Unit unit : UNITS) {
      long amount = left / unit.millis();
      left %= unit.millis();
      if ((amount > 0 || unitsShown > 0) && unitsShown++ < 2 && amount > 0) {
        parts.add(amount + unit.name());
      }
    }
    return parts.isEmpty() ? "0s" : String.join(" ", parts);
  }

  private static long millisOf(String text) {
    if (text.equals("0")) {
      return 0;
    }
    Matcher part = PART.matcher(text);
    BigDecimal millis = BigDecimal.ZERO;
    int end = -1;
    while (part.find()) {
      String name = part.group(2);
      Unit unit = UNITS.stream().filter(u -> u.name().equals(name)).findFirst().orElseThrow();
      millis = millis.add(new BigDecimal(part.group(1)).multiply(new BigDecimal(unit.millis())));
      end = part.end();
    }
    return end == text.length() ? millis.longValueExact() : -1;
  }

  private static WeirException notADuration(String text) {
    return new WeirException(
        "'" + text + "' is not a duration. Write it like 500ms, 30s, 5m, 2h, 7d or PT1H30M.");
  }
}
