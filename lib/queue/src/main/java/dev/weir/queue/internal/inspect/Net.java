package dev.weir.queue.internal.inspect;

import dev.weir.core.internal.Connection;
import dev.weir.queue.DeadLetter;
import dev.weir.queue.internal.format.JobHeaders;
import dev.weir.queue.internal.format.Place;
import dev.weir.queue.internal.format.QueueNames;
import dev.weir.queue.internal.format.StoredJob;
import dev.weir.queue.internal.setup.GroupSettings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;

/**
 * The broker's own dead-letter topic, which catches a record that was delivered too often with no
 * answer. The broker's copy lacks the headers and the timestamp, so they are read from the original
 * while that exists.
 */
final class Net {
  private static final String HEADER = "__dlq.errors.";

  private final Connection kafka;
  private final LogReader logs;
  private final QueueNames names;
  private final LetterIndex index;

  Net(Connection kafka, LogReader logs, QueueNames names) {
    this.kafka = kafka;
    this.logs = logs;
    this.names = names;
    var log = new TopicPartition(new GroupSettings(kafka, names).net(), 0);
    this.index = LetterIndex.read(kafka, logs, log, Net::sourceOf);
  }

  LetterIndex index() {
    return index;
  }

  /** The records of this queue that are in the net. The group's other queues share it. */
  List<Place> sources() {
    return index.offsets().keySet().stream()
        .flatMap(name -> Place.parse(name).stream())
        .filter(
            place ->
                place.topic().equals(names.topic()) || place.topic().equals(names.retry().topic()))
        .toList();
  }

  List<DeadLog.Entry> entries() {
    var entries = new ArrayList<DeadLog.Entry>();
    for (Place source : sources()) {
      long offset = Objects.requireNonNull(index.offsets().get(source.toString()));
      logs.first(index.log(), offset, offset + 1)
          .ifPresent(copy -> entries.add(entry(source, copy)));
    }
    return entries;
  }

  private DeadLog.Entry entry(Place source, ConsumerRecord<byte[], byte[]> copy) {
    var job = new StoredJob(original(source).orElseGet(() -> standIn(source, copy)), names);
    String error =
        "The broker gave up on the job at delivery %s: %s"
            .formatted(header(copy, "delivery.count"), header(copy, "message"));
    var letter =
        new DeadLetter(
            job.id(),
            job.tally().attempts() + 1,
            error,
            Instant.ofEpochMilli(copy.timestamp()),
            job.original());
    return new DeadLog.Entry(job, letter, List.of(index.marker(source.toString())));
  }

  private Optional<ConsumerRecord<byte[], byte[]>> original(Place source) {
    TopicPartition partition = source.topicPartition();
    long end = Offsets.ends(kafka, source.topic()).getOrDefault(partition, 0L);
    return logs.first(partition, source.offset(), Math.min(end, source.offset() + 1));
  }

  private static ConsumerRecord<byte[], byte[]> standIn(
      Place source, ConsumerRecord<byte[], byte[]> copy) {
    return new ConsumerRecord<>(
        source.topic(),
        source.partition(),
        source.offset(),
        copy.timestamp(),
        copy.timestampType(),
        copy.serializedKeySize(),
        copy.serializedValueSize(),
        copy.key(),
        copy.value(),
        new RecordHeaders(),
        Optional.empty());
  }

  private static String sourceOf(ConsumerRecord<byte[], byte[]> copy) {
    return header(copy, "topic") + ":" + header(copy, "partition") + ":" + header(copy, "offset");
  }

  private static String header(ConsumerRecord<byte[], byte[]> copy, String name) {
    return Objects.requireNonNullElse(JobHeaders.text(copy.headers(), HEADER + name), "?");
  }
}
