package dev.weir.queue.internal.work;

import dev.weir.queue.QueueStatus;
import dev.weir.queue.internal.format.StoredJob;
import java.util.function.IntSupplier;

/** What a pool measures, free of Micrometer's types. Any thread may call it. */
public interface Meters extends AutoCloseable {
  Meters NONE = new Meters() {};

  enum Result {
    DONE,
    RETRIED,
    POSTPONED,
    DEAD
  }

  default void watch(IntSupplier running, IntSupplier held) {}

  default void started(StoredJob job) {}

  default void ran(long sinceNanos) {}

  default void count(Result result) {}

  default void lockLost() {}

  default void acknowledgementFailed() {}

  /** Whether it is worth reading the status for {@link #show}. */
  default boolean showsBacklog() {
    return false;
  }

  default void show(QueueStatus status) {}

  @Override
  default void close() {}
}
