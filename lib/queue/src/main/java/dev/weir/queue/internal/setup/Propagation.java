package dev.weir.queue.internal.setup;

import dev.weir.core.WeirException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The controller answers before the brokers have heard of a change. */
final class Propagation {
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final Duration INTERVAL = Duration.ofMillis(10);

  private Propagation() {}

  static void await(String change, BooleanSupplier isVisible) {
    long deadlineNanos = System.nanoTime() + LIMIT.toNanos();
    while (!isVisible.getAsBoolean()) {
      if (System.nanoTime() - deadlineNanos > 0) {
        throw new WeirException(
            "The brokers do not show %s. Check that they are all up.".formatted(change));
      }
      LockSupport.parkNanos(INTERVAL.toNanos());
    }
  }
}
