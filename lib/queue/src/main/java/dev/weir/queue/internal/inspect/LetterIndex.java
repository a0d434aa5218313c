package dev.weir.queue.internal.inspect;

import dev.weir.core.internal.Connection;
import dev.weir.queue.internal.format.JobHeaders;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * The letters in one log that no later record has cleared, each once. Such a log holds letters and
 * markers, and both have a name: a marker clears the earlier letters of its name.
 *
 * @param offsets where the first copy of each letter is, in the log's order
 * @param end how far the log was read
 */
record LetterIndex(TopicPartition log, Map<String, Long> offsets, long end) {
  static LetterIndex read(
      Connection kafka,
      LogReader logs,
      TopicPartition log,
      Function<ConsumerRecord<byte[], byte[]>, String> nameOfLetter) {
    long start = Offsets.starts(kafka, log.topic()).getOrDefault(log, 0L);
    long end = Offsets.ends(kafka, log.topic()).getOrDefault(log, 0L);
    var offsets = new LinkedHashMap<String, Long>();
    logs.read(
        log,
        start,
        end,
        record -> {
          String cleared = JobHeaders.text(record.headers(), JobHeaders.CLEARED);
          if (cleared == null) {
            offsets.putIfAbsent(nameOfLetter.apply(record), record.offset());
          } else {
            offsets.remove(cleared);
          }
          return true;
        });
    return new LetterIndex(log, offsets, end);
  }

  /** Nothing before this offset is needed. */
  long firstNeeded() {
    return offsets.values().stream().findFirst().orElse(end);
  }

  ProducerRecord<byte[], byte[]> marker(String name) {
    var marker = new ProducerRecord<byte[], byte[]>(log.topic(), log.partition(), null, null);
    JobHeaders.put(marker.headers(), JobHeaders.FORMAT, JobHeaders.VERSION);
    JobHeaders.put(marker.headers(), JobHeaders.CLEARED, name);
    return marker;
  }
}
