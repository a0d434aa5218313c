package dev.weir.cli.groups;

import dev.weir.core.RecordCount;
import dev.weir.core.internal.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** The values that several tables and JSON lines show. */
final class Cells {
  static final String NONE = "-";
  static final String UNKNOWN = "unknown";

  private Cells() {}

  static String number(OptionalLong number, String otherwise) {
    return number.isPresent() ? String.valueOf(number.getAsLong()) : otherwise;
  }

  static String count(RecordCount count) {
    return count.exact() ? String.valueOf(count.records()) : "at most " + count.records();
  }

  static String count(Optional<RecordCount> count) {
    return count.isPresent() ? count(count.get()) : UNKNOWN;
  }

  static OptionalLong records(Optional<RecordCount> count) {
    return count.isPresent() ? OptionalLong.of(count.get().records()) : OptionalLong.empty();
  }

  /** From a second on, the milliseconds are noise. */
  static String length(Optional<Duration> length, String otherwise) {
    if (length.isEmpty()) {
      return otherwise;
    }
    long seconds = length.get().toSeconds();
    return Durations.format(seconds == 0 ? length.get() : Duration.ofSeconds(seconds));
  }

  static Optional<BigDecimal> seconds(Optional<Duration> length) {
    return length.map(known -> BigDecimal.valueOf(known.toMillis(), 3));
  }
}
