package dev.weir.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** What a topic holds, according to Kafka's own consumer. */
final class Stored {
  private Stored() {}

  static List<ConsumerRecord<byte[], byte[]>> records(Cluster cluster, String topic) {
    var bytes = new ByteArrayDeserializer();
    var settings = cluster.with("fetch.max.wait.ms", "10").clientProperties();
    try (var consumer = new KafkaConsumer<>(settings, bytes, bytes)) {
      var partitions =
          consumer.partitionsFor(topic).stream()
              .map(info -> new TopicPartition(topic, info.partition()))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      var ends = consumer.endOffsets(partitions);
      var records = new ArrayList<ConsumerRecord<byte[], byte[]>>();
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        consumer.poll(Duration.ofMillis(50)).forEach(records::add);
      }
      records.sort(Comparator.comparingInt(ConsumerRecord::partition));
      return records;
    }
  }

  static List<String> values(Cluster cluster, String topic) {
    return records(cluster, topic).stream().map(record -> text(record.value())).toList();
  }

  static String text(byte[] bytes) {
    return bytes == null ? null : new String(bytes, UTF_8);
  }
}
