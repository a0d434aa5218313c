package dev.weir.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Cluster;
import dev.weir.core.Group;
import dev.weir.core.RecordCount;
import dev.weir.core.Reset;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@WithKafka
class GroupDescribeTest extends GroupFixture {
  GroupDescribeTest(Cluster cluster, TestTopics topics) {
    super(cluster, topics);
  }

  @Test
  void lagIsInRecordsAndInTime() {
    String topic = topicOf(10, 3, 5_000);
    commit(topic, 4, 3, 1);

    Group seen = groups.describe(group);

    assertThat(seen.partitions())
        .extracting(each -> each.lag().orElseThrow())
        .containsExactly(exactly(6), exactly(0), exactly(4_999));
    assertThat(seen.partitions().get(0).age().orElseThrow().toMillis())
        .isEqualTo(seen.seenAt().toEpochMilli() - start.plusSeconds(240).toEpochMilli());
    assertThat(seen.partitions().get(1).age()).contains(Duration.ZERO);
    assertThat(seen.findings())
        .containsExactly("The group has no members, and 5005 records are waiting.");
  }

  @Test
  void markersAndAbortedRecordsAreNotLag() {
    String topic = topics.create(1);
    try (var producer = transactional()) {
      begin(producer, topic, 1);
      producer.commitTransaction();
      awaitEnd(topic, 2);
      commit(topic, 1);

      assertThat(first().endOffset()).hasValue(2);
      assertThat(first().lag()).contains(exactly(0));
      assertThat(first().age()).contains(Duration.ZERO);
      assertThat(groups.describe(group).findings()).isEmpty();

      begin(producer, topic, 3);
      assertThat(first().lag()).contains(atMost(3));
      assertThat(groups.describe(group).findings())
          .anyMatch(each -> each.startsWith("A transaction is open"));

      producer.abortTransaction();
      begin(producer, topic, 2);
      producer.commitTransaction();
      awaitEnd(topic, 9);
      assertThat(first().lag()).contains(exactly(2));
    }
  }

  @Test
  void aLongTransactionalBacklogIsAnUpperBound() {
    String topic = topics.create(1);
    try (var producer = transactional()) {
      begin(producer, topic, 3_000);
      producer.commitTransaction();
    }
    awaitEnd(topic, 3_001);
    commit(topic, 0);

    assertThat(first().lag()).contains(atMost(3_001));
  }

  @Test
  void aCompactedTopicGivesAnUpperBound() {
    String topic = topics.create(2, Map.of("cleanup.policy", "compact"));
    fill(topic, 0, 10);
    fill(topic, 1, 2_000);
    commit(topic, 0, 0);

    Group seen = groups.describe(group);

    assertThat(seen.partitions())
        .extracting(each -> each.lag().orElseThrow())
        .containsExactly(atMost(10), atMost(2_000));
    assertThat(seen.findings())
        .anyMatch(each -> each.contains("upper bound, as the topic is compacted"));
  }

  @Test
  void anOffsetOutsideTheLogIsNamed() {
    String topic = topicOf(10, 10);
    commit(topic, 2, 50);
    expire(topic, 7);

    Group seen = groups.describe(group);

    assertThat(seen.partitions().get(0).lag()).contains(exactly(3));
    assertThat(seen.partitions().get(1).lag()).isEmpty();
    assertThat(seen.lag()).isEmpty();
    assertThat(seen.findings())
        .anyMatch(
            each -> each.startsWith("Retention removed at most 5 records from " + topic + ":0"))
        .anyMatch(each -> each.startsWith("The offset is past the end of " + topic + ":1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void aMemberIsShownWithItsHostClientAndAssignment(String protocol) {
    String topic = topicOf(1);
    String abandoned = topicOf(2);
    commit(abandoned, 0);
    try (var unused = member(topic, protocol)) {
      Group seen = describedWhen(each -> each.summary().state() == GroupState.STABLE);

      var summary = new Group.Summary(group, Group.Type.CONSUMER, protocol, GroupState.STABLE);
      assertThat(seen.summary()).isEqualTo(summary);
      assertThat(groups.readersOf(topic).groups()).containsExactly(summary);
      assertThat(groups.readersOf(abandoned).groups()).containsExactly(summary);
      Group.Member member = seen.members().orElseThrow().get(0);
      assertThat(List.of(member.clientId(), member.host())).containsExactly("till", "/127.0.0.1");
      assertThat(member.assignment()).containsExactly(new TopicPartition(topic, 0));
      assertThat(seen.findings())
          .containsExactly(
              "Records wait in " + abandoned + ":0, which no member reads.",
              "The group has committed nothing in "
                  + topic
                  + ":0 yet, so the lag there is unknown.");
      assertThatThrownBy(() -> groups.delete(group)).hasMessageContaining("till on /127.0.0.1");
    }
  }

  @Test
  void aShareGroupThatAcknowledgedNothingHasNoFalseZero() {
    String topic = topicOf(10);
    try (var worker = worker(topic)) {
      var held = take(worker);

      Group seen = groups.describe(group);
      assertThat(seen.summary().type()).isEqualTo(Group.Type.SHARE);
      assertThat(seen.lag()).isEmpty();
      assertThat(first().lag()).isEmpty();
      assertThat(first().members()).extracting(Group.Member::clientId).containsExactly("till");
      assertThat(seen.findings()).anyMatch(each -> each.contains("acknowledged nothing"));
      assertThat(groups.readersOf(topic).groups()).containsExactly(seen.summary());

      held.forEach(worker::acknowledge);
      worker.commitSync();
      assertThat(first().lag()).contains(exactly(6));
    }
    describedWhen(each -> each.summary().state() == GroupState.EMPTY);
    groups.delete(group);
    assertThat(groups.list()).noneMatch(each -> each.name().equals(group));
  }

  @Test
  void aStreamsGroupIsDescribedResetAndDeleted(@TempDir Path scratch) {
    String topic = topicOf(3, 2);
    var settings = new Properties();
    settings.putAll(cluster.clientProperties());
    settings.putAll(
        Map.of(
            "application.id",
            group,
            "group.protocol",
            "streams",
            "commit.interval.ms",
            50,
            "fetch.max.wait.ms",
            20,
            "state.dir",
            scratch.resolve("state").toString()));
    var topology =
        new Topology().addSource("in", new StringDeserializer(), new StringDeserializer(), topic);
    try (var streams = new KafkaStreams(topology, settings)) {
      streams.start();
      Group seen = describedWhen(each -> each.lag().filter(RecordCount.NONE::equals).isPresent());

      assertThat(seen.summary().type()).isEqualTo(Group.Type.STREAMS);
      assertThat(seen.members().orElseThrow().get(0).assignment())
          .containsExactly(new TopicPartition(topic, 0), new TopicPartition(topic, 1));
      assertThat(groups.readersOf(topic).groups())
          .extracting(Group.Summary::type)
          .containsExactly(Group.Type.STREAMS);
      streams.close(
          CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }
    describedWhen(each -> each.summary().state() == GroupState.EMPTY);

    var plan = groups.preview(Reset.of(group, Reset.Place.EARLIEST));
    groups.apply(plan, scratch);
    assertThat(plan.warnings()).anyMatch(each -> each.contains("state stores"));
    assertThat(committed(topic)).isEqualTo(Map.of(0, 0L, 1, 0L));
    groups.undo(group, scratch);
    assertThat(committed(topic)).isEqualTo(Map.of(0, 3L, 1, 2L));
    groups.delete(group);
    assertThatThrownBy(() -> groups.describe(group)).hasMessageContaining("does not exist");
  }

  private Group.Partition first() {
    return groups.describe(group).partitions().get(0);
  }

  private static void begin(Producer<String, String> producer, String topic, int records) {
    producer.beginTransaction();
    for (int i = 0; i < records; i++) {
      var unused = producer.send(new ProducerRecord<>(topic, "v"));
    }
    producer.flush();
  }

  static RecordCount exactly(long records) {
    return new RecordCount(records, true);
  }

  static RecordCount atMost(long records) {
    return new RecordCount(records, false);
  }
}
