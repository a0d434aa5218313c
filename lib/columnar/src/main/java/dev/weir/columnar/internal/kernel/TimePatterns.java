package dev.weir.columnar.internal.kernel;

import static dev.weir.columnar.internal.value.BadValueException.quote;

import dev.weir.columnar.internal.expression.Scratch;
import dev.weir.columnar.internal.value.BadValueException;
import dev.weir.columnar.internal.value.Bytes;
import dev.weir.columnar.internal.value.Ticks;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;

/** Times as text in a pattern of {@link DateTimeFormatter}, in English and UTC. */
public final class TimePatterns {
  private final Bytes pattern = new Bytes();
  private DateTimeFormatter formatter = compile("");

  public static Bytes format(
      int precision, long ticks, Bytes pattern, @Scratch TimePatterns last, @Scratch Bytes out) {
    try {
      return out.clear().append(last.formatter(pattern).format(Ticks.toInstant(ticks, precision)));
    } catch (DateTimeException e) {
      throw new BadValueException(
          "the pattern " + quote(pattern.toString()) + " failed: " + e.getMessage());
    }
  }

  public static long parse(int precision, Bytes text, Bytes pattern, @Scratch TimePatterns last) {
    try {
      TemporalAccessor parsed = last.formatter(pattern).parse(text.toString());
      if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
        return Ticks.of(Instant.from(parsed), precision);
      } else if (parsed.isSupported(ChronoField.HOUR_OF_AMPM)) {
        throw new BadValueException(
            "the pattern "
                + quote(pattern.toString())
                + " has hh without AM or PM; HH is the 24-hour clock");
      }
      return Ticks.of(LocalDate.from(parsed).atStartOfDay().toInstant(ZoneOffset.UTC), precision);
    } catch (DateTimeException e) {
      throw new BadValueException(
          quote(text.toString()) + " is not a time in the pattern " + quote(pattern.toString()));
    }
  }

  /** Fails if the pattern is not valid. */
  public static DateTimeFormatter compile(String pattern) {
    try {
      // Strict, or 31 February would be read as the 28th. Strictness needs an era for yyyy.
      return new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern(pattern)
          .parseDefaulting(ChronoField.ERA, 1)
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT)
          .withZone(ZoneOffset.UTC);
    } catch (IllegalArgumentException e) {
      throw new BadValueException(
          quote(pattern) + " is not a time pattern (" + e.getMessage() + ")");
    }
  }

  private DateTimeFormatter formatter(Bytes wanted) {
    if (Bytes.compare(pattern, wanted) != 0) {
      formatter = compile(wanted.toString());
      pattern.clear().append(wanted);
    }
    return formatter;
  }
}
