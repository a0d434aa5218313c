package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.core.Cluster;
import dev.weir.local.LocalKafka;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

@WithKafka
class WithKafkaTest {
  private static LocalKafka first;

  @BeforeAll
  static void remember(LocalKafka kafka) {
    first = kafka;
  }

  @Nested
  class AnotherClass {
    @Test
    void sharesTheCluster(LocalKafka kafka) {
      assertThat(kafka).isSameAs(first);
    }
  }

  @Test
  void createsTopicsAsAsked(Cluster cluster, TestTopics topics) throws Exception {
    String topic = topics.create(3, Map.of("cleanup.policy", "compact"));

    try (var admin = Admin.create(cluster.clientProperties())) {
      var described = admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic);
      var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
      var settings = admin.describeConfigs(List.of(resource)).all().get().get(resource);
      assertThat(described.partitions()).hasSize(3);
      assertThat(settings.get("cleanup.policy").value()).isEqualTo("compact");
    }
    assertThatThrownBy(() -> topics.send(topic, "no key")).hasMessageContaining("without key");
  }

  @Test
  void servesPlainTextSaslAndTls(LocalKafka kafka, TestTopics topics) {
    String topic = topics.create(1);
    topics.send(topic, "a", "é");

    assertThat(
            List.of(
                kafka.cluster(),
                kafka.tlsCluster(),
                kafka.clusterAs(WithKafka.USER),
                kafka.tlsClusterAs(WithKafka.USER)))
        .allSatisfy(way -> assertThat(Clients.read(way, topic, 2)).containsExactly("a", "é"));
  }

  @Test
  void carelessReaderCreatesTopicAsOnStockBroker(Cluster cluster, TestTopics topics) {
    String topic = TestTopics.uniqueName("missing");
    assertThat(topics.exists(topic)).isFalse();

    try (var consumer = Clients.consumer(cluster.with("allow.auto.create.topics", "true"))) {
      consumer.partitionsFor(topic);
    }

    await().until(() -> topics.exists(topic));
  }
}
