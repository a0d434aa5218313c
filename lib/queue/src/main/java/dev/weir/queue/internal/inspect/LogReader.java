package dev.weir.queue.internal.inspect;

import dev.weir.core.WeirException;
import dev.weir.core.internal.Access;
import dev.weir.core.internal.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.jspecify.annotations.Nullable;

/** Reads the committed records in ranges of offsets, with no group. For use by one thread. */
public final class LogReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(10);

  /** Longer than a transaction of Weir's can stay open. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Connection kafka;
  private @Nullable Consumer<byte[], byte[]> consumer;

  public LogReader(Connection kafka) {
    this.kafka = kafka;
  }

  /** Visits records while the visitor says so. It waits for open transactions in the range. */
  void read(
      TopicPartition partition,
      long from,
      long to,
      Predicate<ConsumerRecord<byte[], byte[]>> visitor) {
    if (from >= to) {
      return;
    }
    Consumer<byte[], byte[]> reader = open();
    Access access = access(partition);
    reader.assign(List.of(partition));
    reader.seek(partition, from);
    long movedAtNanos = System.nanoTime();
    for (long position = from; position < to; ) {
      for (ConsumerRecord<byte[], byte[]> record : kafka.call(access, () -> reader.poll(POLL))) {
        if (record.offset() >= to || !visitor.test(record)) {
          return;
        }
      }
      long reached = kafka.call(access, () -> reader.position(partition));
      if (reached != position) {
        position = reached;
        movedAtNanos = System.nanoTime();
      } else if (System.nanoTime() - movedAtNanos > PATIENCE.toNanos()) {
        throw new WeirException(
            "Cannot read %s past offset %s. Check its broker, and look for a hanging transaction."
                .formatted(partition, position));
      }
    }
  }

  Optional<ConsumerRecord<byte[], byte[]>> first(TopicPartition partition, long from, long to) {
    var found = new ArrayList<ConsumerRecord<byte[], byte[]>>();
    read(
        partition,
        from,
        to,
        record -> {
          found.add(record);
          return false;
        });
    return found.stream().findFirst();
  }

  /** Where the first open transaction starts, or else the end. */
  long stableEnd(TopicPartition partition) {
    Consumer<byte[], byte[]> reader = open();
    return kafka
        .call(access(partition), () -> reader.endOffsets(List.of(partition)))
        .getOrDefault(partition, 0L);
  }

  @Override
  public void close() {
    if (consumer != null) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private static Access access(TopicPartition partition) {
    return Access.topic(AclOperation.READ, partition.topic());
  }

  private Consumer<byte[], byte[]> open() {
    if (consumer == null) {
      // The next range waits for the fetch that ran past the end of the last one.
      consumer =
          kafka.consumer(
              Map.of(), Map.of("auto.offset.reset", "earliest", "fetch.max.wait.ms", 10));
    }
    return consumer;
  }
}
