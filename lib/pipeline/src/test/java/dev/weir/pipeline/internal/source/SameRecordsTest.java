package dev.weir.pipeline.internal.source;

import static dev.weir.pipeline.internal.source.Logs.fill;
import static dev.weir.pipeline.internal.source.Logs.range;
import static dev.weir.pipeline.internal.source.Logs.ranges;
import static dev.weir.pipeline.internal.source.Logs.readEveryWay;
import static dev.weir.pipeline.internal.source.Logs.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.core.Cluster;
import dev.weir.core.internal.Connection;
import dev.weir.local.LocalKafka;
import dev.weir.pipeline.internal.source.fetch.FetchReader;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both sources give what a plain consumer gives. */
@WithKafka
class SameRecordsTest {
  private final Cluster cluster;
  private final TestTopics topics;

  SameRecordsTest(Cluster cluster, TestTopics topics) {
    this.cluster = cluster;
    this.topics = topics;
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
  void withEachCodec(String codec) {
    String topic = topics.create(2);
    fill(cluster, topic, 2, 2_000, Map.of("compression.type", codec));

    // Such fetches end in the middle of a batch.
    Cluster smallFetches = cluster.with("max.partition.fetch.bytes", "50000");
    assertThat(readEveryWay(smallFetches, ranges(cluster, topic))).hasSize(2_000);
  }

  @Test
  void overSaslAndTls(LocalKafka kafka) {
    String topic = topics.create(1);
    fill(cluster, topic, 1, 3_000, Map.of());

    for (Cluster secured :
        List.of(
            kafka.clusterAs(WithKafka.USER),
            kafka.tlsCluster(),
            kafka.tlsClusterAs(WithKafka.USER))) {
      assertThat(readEveryWay(secured, range(topic, 0, 3_000))).hasSize(3_000);
    }
  }

  @Test
  void fromAndToTheMiddleOfABatchThatIsLargerThanAFetch() {
    String topic = topics.create(2);
    fill(cluster, topic, 2, 11_000, Map.of("batch.size", 1_000_000, "linger.ms", 60_000));
    Cluster tinyFetches =
        cluster.with("fetch.max.bytes", "1000").with("max.partition.fetch.bytes", "1000");

    List<OffsetRange> middles =
        ranges(cluster, topic).stream()
            .map(whole -> new OffsetRange(whole.partition(), 7, 5_007))
            .toList();
    assertThat(readEveryWay(tinyFetches, middles)).hasSize(10_000);
  }

  @Test
  void withTheBrokersTimestamps() {
    String topic = topics.create(1, Map.of("message.timestamp.type", "LogAppendTime"));
    long before = System.currentTimeMillis();
    fill(cluster, topic, 1, 100, Map.of());

    assertThat(readEveryWay(cluster, ranges(cluster, topic)))
        .hasSize(100)
        .allMatch(record -> record.timestamp() >= before);
  }

  @Test
  void withoutAbortedRecordsAndUpToAnOpenTransaction() {
    String topic = topics.create(2);
    try (var first = transactional();
        var second = transactional()) {
      first.beginTransaction();
      second.beginTransaction();
      write(first, topic, "aborted");
      write(second, topic, "a");
      write(first, topic, "aborted");
      first.abortTransaction();
      first.beginTransaction();
      write(first, topic, "b");
      second.commitTransaction();
      first.commitTransaction();
      second.beginTransaction();
      write(second, topic, "aborted");
      second.abortTransaction();
      second.beginTransaction();
      write(second, topic, "open");

      // Partition 0 ends in a marker, and partition 1 is empty.
      await().until(() -> ranges(cluster, topic).get(0).end() == 9);
      List<OffsetRange> ranges = ranges(cluster, topic);
      for (Cluster reader : List.of(cluster, cluster.with("max.partition.fetch.bytes", "1"))) {
        assertThat(readEveryWay(reader, ranges)).extracting(Seen::value).containsExactly("a", "b");
      }
      assertThat(readEveryWay(cluster, range(topic, 2, 9)))
          .extracting(Seen::value)
          .containsExactly("b");
      assertThat(readEveryWay(cluster, range(topic, 7, 9))).isEmpty();
      second.abortTransaction();
    }
  }

  /** The oldest that Kafka 4 serves, then the first with epochs, divergence and topic ids. */
  @ParameterizedTest
  @ValueSource(shorts = {4, 9, 12, 13})
  void withTheFetchesOfOlderBrokers(short version) {
    String topic = topics.create(2);
    fill(cluster, topic, 2, 600, Map.of());
    List<OffsetRange> ranges = ranges(cluster, topic);

    var connection = Connection.open(cluster.with("max.partition.fetch.bytes", "1"));
    try (var source = new WatchedSource(connection, new FetchReader(connection, version))) {
      source.assign(ranges);
      assertThat(Logs.byPartition(Logs.drain(source))).isEqualTo(Logs.consume(cluster, ranges));
    }
  }

  private Producer<byte[], byte[]> transactional() {
    var producer = Logs.producer(cluster, Map.of("transactional.id", TestTopics.uniqueName("tx")));
    producer.initTransactions();
    return producer;
  }

  private static void write(Producer<byte[], byte[]> producer, String topic, String value) {
    var unused = producer.send(record(topic, "key", value));
    producer.flush();
  }
}
