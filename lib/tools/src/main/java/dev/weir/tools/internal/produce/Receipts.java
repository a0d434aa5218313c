package dev.weir.tools.internal.produce;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;

/**
 * Counts the answers to all sends, as their one callback. A record that is neither written nor
 * refused may or may not be in the topic.
 */
final class Receipts implements Callback {
  private final Thread sender = Thread.currentThread();
  private final AtomicLong written = new AtomicLong();
  private final AtomicLong refused = new AtomicLong();
  private final AtomicReference<@Nullable Exception> firstFailure = new AtomicReference<>();

  @Override
  public void onCompletion(RecordMetadata metadata, @Nullable Exception failure) {
    if (failure == null) {
      written.incrementAndGet();
      return;
    }
    // The producer calls back from within send() for a record that never left the process.
    if (Thread.currentThread().equals(sender) || isRefusal(failure)) {
      refused.incrementAndGet();
    }
    firstFailure.compareAndSet(null, failure);
  }

  long written() {
    return written.get();
  }

  long refused() {
    return refused.get();
  }

  @Nullable Exception firstFailure() {
    return firstFailure.get();
  }

  private static boolean isRefusal(Exception failure) {
    return failure instanceof AuthorizationException
        || failure instanceof RecordTooLargeException
        || failure instanceof RecordBatchTooLargeException
        || failure instanceof InvalidRecordException
        || failure instanceof InvalidTimestampException
        || failure instanceof InvalidTopicException;
  }
}
