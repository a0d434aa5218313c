package dev.weir.columnar.internal.function;

import dev.weir.columnar.internal.kernel.Arithmetic;
import dev.weir.columnar.internal.value.Ticks;
import dev.weir.core.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/**
 * Back-to-back windows of one size, counted from 1970 plus the offset. In a zone other than UTC the
 * size is whole days of that zone's calendar, so a window can last 23 or 25 hours.
 */
public record TumblingWindow(long sizeMillis, long offsetMillis, ZoneId zone) {
  private static final Duration LONGEST = Duration.ofDays(36_525);

  public static TumblingWindow of(Duration size, Duration offset, ZoneId zone) {
    if (size.compareTo(Duration.ofMillis(1)) < 0
        || size.compareTo(LONGEST) > 0
        || !size.equals(Duration.ofMillis(size.toMillis()))) {
      throw new WeirException(
          "A window lasts a whole number of milliseconds, from 1 ms to 100 years, not "
              + size
              + ".");
    }
    ZoneId normalized = zone.normalized();
    if (!normalized.equals(ZoneOffset.UTC) && size.toMillis() % Ticks.MILLIS_PER_DAY != 0) {
      throw new WeirException(
          "Only windows of whole days take a time zone, but this one lasts " + size + ".");
    }
    return new TumblingWindow(
        size.toMillis(), Math.floorMod(offset.toMillis(), size.toMillis()), normalized);
  }

  /** The start of the window that holds a time. All times are epoch milliseconds. */
  public static long start(TumblingWindow window, long time) {
    long local = window.toLocal(time);
    long localStart =
        Arithmetic.subtract(
            local,
            Math.floorMod(Arithmetic.subtract(local, window.offsetMillis), window.sizeMillis));
    long start = window.fromLocal(localStart);
    if (window.zone instanceof ZoneOffset) {
      return start;
    }
    // Around a change of the clocks, local order and real order can differ at a boundary.
    long next = window.fromLocal(localStart + window.sizeMillis);
    return time < start
        ? window.fromLocal(localStart - window.sizeMillis)
        : time >= next ? next : start;
  }

  /** The end, exclusive, of the window with this start. */
  public static long end(TumblingWindow window, long start) {
    if (window.zone instanceof ZoneOffset) {
      return Arithmetic.add(start, window.sizeMillis);
    }
    // The next boundary is within a few hours of one size later, so half a day more is past it.
    return start(window, Arithmetic.add(start, window.sizeMillis + Ticks.MILLIS_PER_DAY / 2));
  }

  private long toLocal(long time) {
    ZoneOffset offset =
        zone instanceof ZoneOffset fixed
            ? fixed
            : zone.getRules().getOffset(Instant.ofEpochMilli(time));
    return Arithmetic.add(time, offset.getTotalSeconds() * 1000L);
  }

  private long fromLocal(long local) {
    if (zone instanceof ZoneOffset fixed) {
      return local - fixed.getTotalSeconds() * 1000L;
    }
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(local), ZoneOffset.UTC)
        .atZone(zone)
        .toInstant()
        .toEpochMilli();
  }

  @Override
  public String toString() {
    return Duration.ofMillis(sizeMillis)
        + (offsetMillis == 0 ? "" : " offset " + Duration.ofMillis(offsetMillis))
        + (zone.equals(ZoneOffset.UTC) ? "" : " in " + zone);
  }
}
