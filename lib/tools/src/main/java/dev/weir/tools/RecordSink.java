package dev.weir.tools;

import java.io.IOException;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Where {@link Consume} puts records. Only the consuming thread calls it. Once a call has thrown,
 * nothing more is committed.
 */
@FunctionalInterface
public interface RecordSink {
  /** Takes one record, which it may buffer. */
  void write(ConsumerRecord<byte[], byte[]> record) throws IOException;

  /** Passes on what is buffered. It is called after each fetch, so that no record lingers. */
  default void flush() throws IOException {}

  /** Makes all records so far safe. Their offsets are committed only after this has returned. */
  default void sync() throws IOException {
    flush();
  }
}
