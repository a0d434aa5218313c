package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.local.LocalKafka;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Node;
import org.junit.jupiter.api.Test;

class SeveralBrokersTest {
  @Test
  void recordsOutliveTheStopOfEachBroker() throws Exception {
    try (var kafka = LocalKafka.builder().brokers(3).start();
        var topics = TestTopics.on(kafka.cluster())) {
      String topic = topics.create(1);

      for (int id : List.of(0, 1, 2)) {
        kafka.stopBroker(id);
        assertThat(brokerIds(kafka)).hasSize(2).doesNotContain(id);
        topics.send(topic, "without " + id);
        kafka.startBroker(id);
      }

      assertThat(brokerIds(kafka)).containsExactlyInAnyOrder(0, 1, 2);
      assertThat(Clients.read(kafka.cluster(), topic, 3))
          .containsExactly("without 0", "without 1", "without 2");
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
