package dev.weir.tools.internal.consume;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** How a record looks as a line, without the line break. */
public interface Layout {
  void write(ConsumerRecord<byte[], byte[]> record, OutputStream line) throws IOException;
}
