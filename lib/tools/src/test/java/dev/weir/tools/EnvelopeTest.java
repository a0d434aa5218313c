package dev.weir.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Cluster;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@WithKafka
class EnvelopeTest {
  private static final Map<String, String> KEPT =
      Map.of("retention.ms", "-1", "message.timestamp.after.max.ms", "" + Long.MAX_VALUE);
  private static final List<String> TEXTS =
      List.of(
          "",
          "null",
          "{\"a\":10.0}",
          "a\r\n\t\\\"",
          "\uFEFFé😀",
          "\033[2J",
          "\u009b😀\u202e\177",
          " ");

  private final Cluster cluster;
  private final TestTopics topics;

  EnvelopeTest(Cluster cluster, TestTopics topics) {
    this.cluster = cluster;
    this.topics = topics;
  }

  @Test
  @SuppressWarnings("FutureReturnValueIgnored") // The number of records is checked.
  void aDumpLoadedIntoAnotherTopicIsIdentical() {
    String original = topics.create(3, KEPT);
    String copy = topics.create(3, KEPT);
    var random = new Random(1);
    var bytes = new ByteArraySerializer();
    try (var producer = new KafkaProducer<>(cluster.clientProperties(), bytes, bytes)) {
      for (int i = 0; i < 500; i++) {
        long timestamp = i == 0 ? 0 : random.nextLong() >>> (2 + random.nextInt(60));
        var record =
            new ProducerRecord<>(original, random.nextInt(3), timestamp, any(random), any(random));
        for (int headers = random.nextInt(4); headers > 0; headers--) {
          record.headers().add(TEXTS.get(random.nextInt(TEXTS.size())), any(random));
        }
        producer.send(record);
      }
    }
    var dump = new ByteArrayOutputStream();

    Consume.from(cluster, original).untilEnd().into(Printer.envelopes().to(dump));
    Produce.to(cluster, copy).send(Reading.bytes(dump.toByteArray()).as(Format.ENVELOPE));

    assertThat(contents(copy)).hasSize(500).isEqualTo(contents(original));
    assertThat(dump.toString(UTF_8))
        .hasLineCount(500)
        .doesNotContainPattern("[\\p{Cc}\\x{202e}&&[^\\n]]");
  }

  @Test
  void aPartitionThatTheTopicLacksIsRefusedUnlessRecordsMayMove() {
    String topic = topics.create(1);
    String envelope = "{\"partition\":1,\"value\":{\"a\":1.0}}";

    assertThatThrownBy(
            () -> Produce.to(cluster, topic).send(Reading.text(envelope).as(Format.ENVELOPE)))
        .hasMessageContainingAll("partition 1", "--repartition");
    Produce.to(cluster, topic).repartition().send(Reading.text(envelope).as(Format.ENVELOPE));

    assertThat(Stored.values(cluster, topic)).containsExactly("{\"a\":1.0}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'key':'a'} | For a tombstone",
        "{'valeu':'a'} | Did you mean 'value'",
        "{'dish':'soup'} | --format json",
        "7 | is a JSON object",
        "{'value':'*','value_encoding':'base64'} | marked as base64",
        "{'value':'a','value_encoding':'hex'} | The only encoding",
        "{'value':'a','partition':-1} | from 0 up",
        "{'value':'a','timestamp':'noon'} | is not a time",
        "{'value':'a','headers':{'a':'b'}} | like [{"
      })
  void aFaultyEnvelopeIsRefused(String json, String message) {
    assertThatThrownBy(() -> Reading.of(Reading.text(json.replace('\'', '"')).as(Format.ENVELOPE)))
        .hasMessageContainingAll("line 1", message);
  }

  private static byte[] any(Random random) {
    var noise = new byte[random.nextInt(6)];
    random.nextBytes(noise);
    return switch (random.nextInt(4)) {
      case 0 -> null;
      case 1 -> noise;
      default -> TEXTS.get(random.nextInt(TEXTS.size())).getBytes(UTF_8);
    };
  }

  private List<String> contents(String topic) {
    return Stored.records(cluster, topic).stream()
        .map(
            record ->
                Arrays.deepToString(
                    new Object[] {
                      record.partition(),
                      record.timestamp(),
                      record.key(),
                      record.value(),
                      Stream.of(record.headers().toArray())
                          .map(header -> new Object[] {header.key(), header.value()})
                          .toArray()
                    }))
        .toList();
  }
}
