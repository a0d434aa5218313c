package dev.weir.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.core.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * The JSON rows that an output topic must hold, each once and in any order.
 *
 * @param optional rows that an engine may emit or hold back
 */
public record Expected(Set<JsonNode> rows, Predicate<JsonNode> optional) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** From lines of JSON, all of which are required. */
  public static Expected of(List<String> lines) throws IOException {
    var rows = new HashSet<JsonNode>();
    for (String line : lines) {
      rows.add(JSON.readTree(line));
    }
    return new Expected(rows, row -> false);
  }

  public Expected ignoring(Predicate<JsonNode> mayBeAbsent) {
    return new Expected(rows, mayBeAbsent);
  }

  /** Reads the topic with a plain consumer, and says what is wrong with it, if anything. */
  public Optional<String> faultIn(Cluster cluster, String topic) throws IOException {
    var missing = new HashSet<>(rows);
    var values = new ArrayList<byte[]>();
    forEachValue(cluster, topic, values::add);
    for (byte[] value : values) {
      JsonNode row = JSON.readTree(value);
      if (!missing.remove(row) && !optional.test(row)) {
        return Optional.of((rows.contains(row) ? "a row is doubled: " : "a row is wrong: ") + row);
      }
    }
    return missing.stream()
        .findFirst()
        .map(
            row ->
                "%d of %d rows are missing, such as %s"
                    .formatted(missing.size(), rows.size(), row));
  }

  /** Reads the whole topic with a plain consumer. */
  public static void forEachValue(Cluster cluster, String topic, Consumer<byte[]> action) {
    var bytes = new ByteArrayDeserializer();
    Map<String, Object> properties = cluster.clientProperties();
    properties.putAll(
        Map.of(
            "isolation.level", "read_committed",
            "auto.offset.reset", "earliest",
            "fetch.max.wait.ms", 10));
    try (var consumer = new KafkaConsumer<>(properties, bytes, bytes)) {
      List<TopicPartition> partitions =
          consumer.partitionsFor(topic).stream()
              .map(partition -> new TopicPartition(topic, partition.partition()))
              .toList();
      consumer.assign(partitions);
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        consumer.poll(Duration.ofMillis(100)).forEach(record -> action.accept(record.value()));
      }
    }
  }
}
