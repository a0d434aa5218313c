package dev.weir.pipeline.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Cluster;
import dev.weir.core.WeirException;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

@WithKafka
class TopicLookupTest {
  @Test
  void rangesAreWhatASourceReads(Cluster cluster, TestTopics topics) {
    String topic = topics.create(2);
    topics.send(List.of(new ProducerRecord<>(topic, 1, "key", "value")));

    try (var lookup = new TopicLookup(cluster);
        var source = RecordSource.open(cluster, SourceKind.BATCH)) {
      assertThat(lookup.topics()).contains(topic).doesNotContain("__consumer_offsets");
      assertThat(lookup.ranges(topic))
          .containsExactly(
              new OffsetRange(new TopicPartition(topic, 0), 0, 0),
              new OffsetRange(new TopicPartition(topic, 1), 0, 1));

      source.assign(lookup.ranges(topic));
      assertThat(source.poll(Duration.ofSeconds(30)).size()).isEqualTo(1);
      assertThat(source.finished()).isTrue();
    }
  }

  @Test
  void missingTopicNamesNearOnesAndIsNotCreated(Cluster cluster, TestTopics topics) {
    String topic = topics.create(1);

    try (var lookup = new TopicLookup(cluster)) {
      assertThatThrownBy(() -> lookup.ranges(topic + "x"))
          .isInstanceOf(WeirException.class)
          .hasMessageContainingAll("does not exist", "Did you mean");
    }
    assertThat(topics.exists(topic + "x")).isFalse();
  }
}
