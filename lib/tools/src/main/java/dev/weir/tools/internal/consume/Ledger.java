package dev.weir.tools.internal.consume;

import dev.weir.core.WeirException;
import dev.weir.tools.RecordSink;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Stands between the loop and the sink, and is the only source of offsets to commit. It hands one
 * out only once all records before it are safe, and none after the sink has failed.
 */
final class Ledger {
  private interface SinkCall {
    void run() throws IOException;
  }

  private final RecordSink sink;
  private final Map<TopicPartition, Long> reached = new HashMap<>();
  private final Map<TopicPartition, Long> committed = new HashMap<>();
  private long written;

  /** True during a call, and so for good once one has thrown. */
  private boolean broken;

  Ledger(RecordSink sink) {
    this.sink = sink;
  }

  long written() {
    return written;
  }

  void write(ConsumerRecord<byte[], byte[]> record) {
    guarded(() -> sink.write(record));
    written++;
  }

  void flush() {
    if (!broken) {
      guarded(sink::flush);
    }
  }

  /** Notes that every record of the partition before this offset has been written. */
  void reach(TopicPartition partition, long nextOffset) {
    reached.put(partition, nextOffset);
  }

  /** Makes the sink safe, and returns the offsets that have moved since the last commit. */
  Map<TopicPartition, OffsetAndMetadata> secure() {
    var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
    reached.forEach(
        (partition, next) -> {
          if (!broken && !next.equals(committed.get(partition))) {
            offsets.put(partition, new OffsetAndMetadata(next));
          }
        });
    if (!offsets.isEmpty()) {
      guarded(sink::sync);
    }
    return offsets;
  }

  void committed(Map<TopicPartition, OffsetAndMetadata> offsets) {
    offsets.forEach((partition, next) -> committed.put(partition, next.offset()));
  }

  void forget(Collection<TopicPartition> partitions) {
    partitions.forEach(reached::remove);
    partitions.forEach(committed::remove);
  }

  private void guarded(SinkCall call) {
    broken = true;
    try {
      call.run();
    } catch (IOException e) {
      throw new WeirException("Cannot write the output: " + e.getMessage() + ".", e);
    }
    broken = false;
  }
}
