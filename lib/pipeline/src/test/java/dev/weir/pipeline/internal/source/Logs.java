package dev.weir.pipeline.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.columnar.internal.batch.ByteBatch;
import dev.weir.core.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes logs, and reads them in each of the ways that must agree. */
final class Logs {
  static final Duration LONG_ENOUGH = Duration.ofSeconds(30);

  private Logs() {}

  static Producer<byte[], byte[]> producer(Cluster cluster, Map<String, ?> settings) {
    Map<String, Object> properties = cluster.clientProperties();
    properties.put("retry.backoff.ms", 10);
    properties.putAll(settings);
    return new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
  }

  static ProducerRecord<byte[], byte[]> record(String topic, String key, String value) {
    return new ProducerRecord<>(topic, 0, key.getBytes(UTF_8), value.getBytes(UTF_8));
  }

  /** Records with null, empty and binary parts, and timestamps out of order. */
  static void fill(
      Cluster cluster, String topic, int partitions, int count, Map<String, ?> tuning) {
    var random = new Random(count);
    var sent = new ArrayList<Future<?>>();
    try (var producer = producer(cluster, tuning)) {
      for (int i = 0; i < count; i++) {
        var record =
            new ProducerRecord<>(
                topic,
                i % partitions,
                1_700_000_000_000L + random.nextInt(10_000_000),
                bytes(random, 20),
                bytes(random, 300));
        for (int header = random.nextInt(3); header > 0; header--) {
          record.headers().add("größe" + header, bytes(random, 10));
        }
        sent.add(producer.send(record));
      }
    }
    sent.forEach(stored -> assertThat(stored).succeedsWithin(Duration.ZERO));
  }

  static List<OffsetRange> ranges(Cluster cluster, String topic) {
    try (var lookup = new TopicLookup(cluster)) {
      return lookup.ranges(topic);
    }
  }

  static List<OffsetRange> range(String topic, long start, long end) {
    return List.of(new OffsetRange(new TopicPartition(topic, 0), start, end));
  }

  /** Asserts that both sources give what a plain consumer gives, and returns that. */
  static List<Seen> readEveryWay(Cluster cluster, List<OffsetRange> ranges) {
    List<Seen> expected = consume(cluster, ranges);
    for (SourceKind kind : SourceKind.values()) {
      try (var source = RecordSource.open(cluster, kind)) {
        source.assign(ranges);
        assertThat(byPartition(drain(source))).as(kind.name()).isEqualTo(expected);
        ranges.forEach(
            range -> assertThat(source.position(range.partition())).isEqualTo(range.end()));
      }
    }
    return expected;
  }

  static List<Seen> drain(RecordSource source) {
    var records = new ArrayList<Seen>();
    while (!source.finished()) {
      ByteBatch batch = source.poll(LONG_ENOUGH);
      if (batch == null) {
        assertThat(source.finished()).as("finished in time").isTrue();
      } else {
        assertThat(batch.size()).isPositive();
        assertThat(source.position(new TopicPartition(batch.topic(), batch.partition())))
            .isGreaterThan(batch.offset(batch.size() - 1));
        records.addAll(Seen.in(batch));
      }
    }
    return records;
  }

  /** Keeps the order within each partition. */
  static List<Seen> byPartition(List<Seen> records) {
    return records.stream().sorted(Comparator.comparingInt(Seen::partition)).toList();
  }

  static List<Seen> consume(Cluster cluster, List<OffsetRange> ranges) {
    Map<String, Object> properties = cluster.clientProperties();
    properties.put("isolation.level", "read_committed");
    properties.put("fetch.max.wait.ms", 10);
    var bytes = new ByteArrayDeserializer();
    var records = new ArrayList<Seen>();
    try (var consumer = new KafkaConsumer<>(properties, bytes, bytes)) {
      for (OffsetRange range : ranges) {
        consumer.assign(List.of(range.partition()));
        consumer.seek(range.partition(), range.start());
        while (consumer.position(range.partition()) < range.end()) {
          for (var one : consumer.poll(Duration.ofMillis(50))) {
            if (one.offset() < range.end()) {
              records.add(
                  Seen.of(
                      one.partition(),
                      one.offset(),
                      one.timestamp(),
                      one.key(),
                      one.value(),
                      one.headers().toArray()));
            }
          }
        }
      }
    }
    return records;
  }

  private static byte[] bytes(Random random, int longest) {
    int kind = random.nextInt(10);
    if (kind == 0) {
      return null;
    }
    byte[] bytes = new byte[kind == 1 ? 0 : random.nextInt(longest)];
    random.nextBytes(bytes);
    return bytes;
  }
}
