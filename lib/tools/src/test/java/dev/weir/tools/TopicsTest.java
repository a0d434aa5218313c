package dev.weir.tools;

import static dev.weir.testkit.TestTopics.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Cluster;
import dev.weir.core.Topic;
import dev.weir.core.Topics;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

@WithKafka
class TopicsTest {
  @Test
  void createsDescribesListsAndDeletes(Cluster cluster, TestTopics fill) {
    String name = uniqueName("orders");
    try (var topics = Topics.on(cluster)) {
      topics.create(new NewTopic(name, 2, (short) 1).configs(Map.of("retention.ms", "60000")));
      fill.send(List.of(new ProducerRecord<>(name, 1, "k", "v")));

      Topic topic = topics.describe(name);

      assertThat(topic.changedSettings()).contains(Map.of("retention.ms", "60000"));
      assertThat(topic.partitions()).containsExactly(onBrokerZero(0, 0), onBrokerZero(1, 1));
      assertThat(topics.list()).contains(new Topic.Summary(name, 2, 1, false));

      topics.delete(name);

      assertThat(topics.exists(name)).isFalse();
    }
  }

  @Test
  void saysWhatIsWrongWithARequest(Cluster cluster, TestTopics fill) {
    String name = fill.create(1);
    try (var topics = Topics.on(cluster)) {
      assertThatThrownBy(() -> topics.create(new NewTopic(name, 1, (short) 1)))
          .hasMessageContaining("already exists");
      assertThatThrownBy(() -> topics.create(new NewTopic(name + "x", 1, (short) 3)))
          .hasMessageContaining("only 1 broker");
      assertThatThrownBy(() -> topics.describe("my topic"))
          .hasMessageContaining("1 to 249 letters");
      assertThatThrownBy(() -> topics.describe(name + "s"))
          .hasMessageContainingAll("does not exist", "Did you mean '" + name + "'");
      assertThatThrownBy(() -> topics.delete(name + "s")).hasMessageContaining("Did you mean");
    }
  }

  private static Topic.Partition onBrokerZero(int id, long endOffset) {
    return new Topic.Partition(
        id,
        OptionalInt.of(0),
        List.of(0),
        List.of(0),
        OptionalLong.of(0),
        OptionalLong.of(endOffset));
  }
}
