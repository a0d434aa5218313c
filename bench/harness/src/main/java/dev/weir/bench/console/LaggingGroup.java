package dev.weir.bench.console;

import dev.weir.bench.bids.Bids;
import dev.weir.core.Cluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * A consumer group that has read a third of each partition of a topic of bids.
 *
 * @param rows for each partition: the topic, the partition, the offset, the end and the lag
 */
public record LaggingGroup(String name, List<String> rows) {
  public static LaggingGroup on(Cluster cluster, String topic) {
    String name = "reader-of-" + topic;
    Map<String, Object> properties = cluster.clientProperties();
    properties.put("group.id", name);
    var bytes = new ByteArrayDeserializer();
    var rows = new ArrayList<String>();
    try (var consumer = new KafkaConsumer<>(properties, bytes, bytes)) {
      var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
      List<TopicPartition> partitions =
          IntStream.range(0, Bids.PARTITIONS)
              .mapToObj(id -> new TopicPartition(topic, id))
              .toList();
      consumer
          .endOffsets(partitions)
          .forEach(
              (partition, end) -> {
                long read = end / 3;
                offsets.put(partition, new OffsetAndMetadata(read));
                rows.add(
                    "%s %s %s %s %s"
                        .formatted(topic, partition.partition(), read, end, end - read));
              });
      consumer.commitSync(offsets);
    }
    return new LaggingGroup(name, rows);
  }

  /** Weir's table and Kafka's both have those columns, in that order. */
  public boolean isDescribedBy(String table) {
    String cells = " " + table.replace(",", "").replaceAll("\\s+", " ") + " ";
    return rows.stream().allMatch(row -> cells.contains(" " + row + " "));
  }
}
