package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.local.LocalKafka;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Node;
import org.junit.jupiter.api.Test;

class SeveralBrokersTest {
  @Test
  void recordsOutliveTheStopOfABrokerEvenTheControllers() throws Exception {
    try (var kafka = LocalKafka.builder().brokers(3).start();
        var topics = TestTopics.on(kafka.cluster())) {
      String topic = topics.create(1);
      topics.send(topic, "with all");

      kafka.stopBroker(0);
      assertThat(brokerIds(kafka)).containsExactlyInAnyOrder(1, 2);
      topics.send(topic, "without 0");
      kafka.startBroker(0);
      kafka.stopBroker(1);
      assertThat(brokerIds(kafka)).containsExactlyInAnyOrder(0, 2);
      topics.send(topic, "without 1");

      assertThat(Clients.read(kafka.cluster(), topic, 3))
          .containsExactly("with all", "without 0", "without 1");
    }
  }

  @Test
  void dedicatedControllerIsNoBroker() throws Exception {
    try (var kafka = LocalKafka.builder().dedicatedController().start();
        var admin = Admin.create(kafka.cluster().clientProperties())) {
      assertThat(brokerIds(kafka)).containsExactly(0);
      assertThat(admin.describeMetadataQuorum().quorumInfo().get().leaderId()).isEqualTo(1000);
    }
  }

  private static List<Integer> brokerIds(LocalKafka kafka) throws Exception {
    try (var admin = Admin.create(kafka.cluster().clientProperties())) {
      return admin.describeCluster().nodes().get().stream().map(Node::id).toList();
    }
  }
}
