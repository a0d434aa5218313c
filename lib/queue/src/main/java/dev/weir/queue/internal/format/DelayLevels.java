package dev.weir.queue.internal.format;

import java.time.Duration;

/**
 * The partitions of the delay topic. All jobs in one level wait equally long, so the first in is
 * the first out, and only the head of each level needs watching. Each level waits twice as long as
 * the one below.
 */
public final class DelayLevels {
  public static final int COUNT = 16;
  public static final long SHORTEST_WAIT_MILLIS = 250;

  /** In the year 9999, which leaves room for any sum of times. */
  private static final long LAST_DUE_MILLIS = 253_402_300_799_000L;

  private DelayLevels() {}

  /** The time after a delay, rounded up. A negative delay is none. */
  public static long dueAfter(long nowMillis, Duration delay) {
    if (delay.compareTo(Duration.ofMillis(LAST_DUE_MILLIS - nowMillis)) >= 0) {
      return LAST_DUE_MILLIS;
    }
    return delay.isNegative() ? nowMillis : nowMillis + delay.plusNanos(999_999).toMillis();
  }

  /** The highest level that does not overshoot, or else the lowest. */
  public static int levelFor(long remainingMillis) {
    long steps = Math.max(1, remainingMillis / SHORTEST_WAIT_MILLIS);
    return Math.min(COUNT - 1, Long.SIZE - 1 - Long.numberOfLeadingZeros(steps));
  }

  /** When a job that entered a level moves on. */
  public static long leavesAt(int level, long enteredMillis, long dueMillis) {
    return Math.min(dueMillis, enteredMillis + (SHORTEST_WAIT_MILLIS << level));
  }
}
