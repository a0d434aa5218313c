package dev.weir.testkit;

import static org.awaitility.Awaitility.await;

import dev.weir.core.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Kafka's own clients, as an application would use them. */
final class Clients {
  private Clients() {}

  static KafkaConsumer<String, String> consumer(Cluster cluster) {
    return new KafkaConsumer<>(
        cluster
            .with("auto.offset.reset", "earliest")
            .with("isolation.level", "read_committed")
            .with("fetch.max.wait.ms", "20")
            .clientProperties(),
        new StringDeserializer(),
        new StringDeserializer());
  }

  /** The committed values of partition 0, once there are at least so many. */
  static List<String> read(Cluster cluster, String topic, int count) {
    try (var consumer = consumer(cluster)) {
      consumer.assign(List.of(new TopicPartition(topic, 0)));
      return poll(consumer::poll, count);
    }
  }

  static List<String> poll(Function<Duration, ConsumerRecords<String, String>> poll, int count) {
    var values = new ArrayList<String>();
    await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(1))
        .atMost(Duration.ofSeconds(60))
        .until(
            () -> {
              poll.apply(Duration.ofMillis(50)).forEach(record -> values.add(record.value()));
              return values.size() >= count;
            });
    return values;
  }
}
