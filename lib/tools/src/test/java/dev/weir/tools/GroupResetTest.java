package dev.weir.tools;

import static dev.weir.tools.GroupDescribeTest.exactly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Cluster;
import dev.weir.core.Group;
import dev.weir.core.Reset;
import dev.weir.core.ResetPlan;
import dev.weir.core.Topics;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@WithKafka
class GroupResetTest extends GroupFixture {
  @TempDir Path undo;

  GroupResetTest(Cluster cluster, TestTopics topics) {
    super(cluster, topics);
  }

  @Test
  void aPreviewCountsAndMovesNothing() {
    String topic = topicOf(10, 10, 10);
    commit(topic, 8, 1, 9);

    ResetPlan plan =
        groups.preview(to(new Reset.Offset(5)).withPartition(topic, 0).withPartition(topic, 1));

    assertThat(plan.readAgain()).isEqualTo(exactly(3));
    assertThat(plan.skipped()).isEqualTo(exactly(4));
    assertThat(committed(topic)).isEqualTo(Map.of(0, 8L, 1, 1L, 2, 9L));
    assertThat(groups.apply(plan, undo)).isTrue();
    assertThat(committed(topic)).isEqualTo(Map.of(0, 5L, 1, 5L, 2, 9L));
  }

  @Test
  void byTimeAPartitionWithNoLaterRecordGoesToItsEndAndSaysWhy() {
    String topic = topicOf(10, 2, 0);
    commit(topic, 0, 0, 0);

    ResetPlan plan = groups.preview(to(new Reset.Time(start.plusSeconds(150))));

    assertThat(newOffsets(plan)).containsExactly(3L, 2L, 0L);
    assertThat(plan.moves())
        .extracting(ResetPlan.Move::note)
        .containsExactly(
            "",
            "there is no later record, so it goes to the end",
            "the partition is empty, so it goes to the end");
  }

  @Test
  void aTimeThatRetentionHasRemovedGivesTheEarliestOffsetWithAWarning() {
    String topic = topicOf(10);
    commit(topic, 10);
    expire(topic, 6);

    for (Instant time : List.of(start, Instant.ofEpochMilli(-1))) {
      ResetPlan plan = groups.preview(to(new Reset.Time(time)));

      assertThat(newOffsets(plan)).containsExactly(6L);
      assertThat(plan.warnings())
          .singleElement()
          .asString()
          .contains("removed by retention", start.plusSeconds(360).toString());
    }
    assertThat(groups.preview(to(new Reset.Time(start.plusSeconds(360)))).warnings()).isEmpty();
  }

  @Test
  void whatCannotBeMeantIsRefused() {
    String topic = topicOf(1, 1);
    commit(topic, 1);

    assertThatThrownBy(
            () -> groups.preview(Reset.of(group + "x", Reset.Place.LATEST).withTopic(topic)))
        .hasMessageContainingAll("does not exist", "Did you mean '" + group + "'", "--create");
    assertThatThrownBy(() -> groups.preview(to(Reset.Place.LATEST).withTopic(topic + "x")))
        .hasMessageContaining("Did you mean '" + topic + "'");
    assertThatThrownBy(() -> groups.preview(to(Reset.Place.LATEST).withPartition(topic, 2)))
        .hasMessageContaining("has no partition 2. Its partitions are 0 to 1.");
    assertThatThrownBy(() -> groups.preview(to(new Reset.Shift(-1)).withTopic(topic)))
        .hasMessageContaining("no offset to shift in " + topic + ":1");
    assertThatThrownBy(() -> groups.preview(to(Reset.Place.LATEST).creating(Group.Type.SHARE)))
        .hasMessageContaining("exists already, as a consumer group");
    assertThat(groups.preview(to(Reset.Place.LATEST)).warnings())
        .singleElement()
        .asString()
        .contains("no offset in " + topic + ":1");
  }

  @Test
  void aGroupThatIsActiveOrHasMovedIsLeftAlone() {
    String topic = topicOf(10);
    commit(topic, 5);
    ResetPlan plan = groups.preview(to(Reset.Place.EARLIEST));

    try (var unused = member(topic, "classic")) {
      assertThatThrownBy(() -> groups.preview(to(Reset.Place.EARLIEST)))
          .hasMessageContaining("1 member: till on /127.0.0.1");
      assertThatThrownBy(() -> groups.apply(plan, undo)).hasMessageContaining("while it is active");
    }
    commit(topic, 6);

    assertThatThrownBy(() -> groups.apply(plan, undo)).hasMessageContaining("since the preview");
    assertThat(committed(topic)).isEqualTo(Map.of(0, 6L));
    assertThat(undo).isEmptyDirectory();
  }

  @Test
  void eachUndoGoesBackOneResetWithMetadataAndMissingOffsets() {
    String topic = topicOf(10, 10);
    var first = new TopicPartition(topic, 0);
    var before = Map.of(first, new OffsetAndMetadata(7, " état\n=1"));
    result(admin.alterConsumerGroupOffsets(group, before).all());

    assertThat(execute(to(Reset.Place.EARLIEST).withTopic(topic))).isTrue();
    assertThat(execute(to(Reset.Place.LATEST))).isTrue();
    assertThat(execute(to(Reset.Place.LATEST))).isFalse();

    assertThat(newOffsets(groups.previewUndo(group, undo))).containsExactly(0L, 0L);
    assertThat(committed(topic)).isEqualTo(Map.of(0, 10L, 1, 10L));
    groups.undo(group, undo);
    assertThat(committed(topic)).isEqualTo(Map.of(0, 0L, 1, 0L));

    commit(topic, 2);
    assertThat(groups.undo(group, undo).warnings())
        .singleElement()
        .asString()
        .contains("has moved in " + topic + ":0");
    assertThat(result(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()))
        .isEqualTo(before);
    assertThatThrownBy(() -> groups.undo(group, undo)).hasMessageContaining("nothing to undo");
  }

  @Test
  void nothingMovesIfTheOldOffsetsCannotBeSaved() throws IOException {
    String topic = topicOf(10);
    commit(topic, 5);
    ResetPlan plan = groups.preview(to(Reset.Place.EARLIEST));
    Path notADirectory = Files.createFile(undo.resolve("file"));

    assertThatThrownBy(() -> groups.apply(plan, notADirectory))
        .hasMessageContaining("nothing was moved");
    assertThat(committed(topic)).isEqualTo(Map.of(0, 5L));
  }

  @Test
  void anUndoLeavesOutATopicThatWasMadeAgain() {
    String topic = topicOf(10);
    String kept = topicOf(10);
    commit(topic, 5);
    commit(kept, 5);
    execute(to(Reset.Place.EARLIEST));
    try (var all = Topics.on(cluster)) {
      all.delete(topic);
      all.create(new NewTopic(topic, 1, (short) 1));
    }

    assertThat(groups.undo(group, undo).warnings())
        .singleElement()
        .asString()
        .contains("leaves out " + topic + ":0");
    assertThat(committed(topic)).doesNotContainValue(5L);
    assertThat(committed(kept)).isEqualTo(Map.of(0, 5L));
  }

  @Test
  void aShareGroupGetsItsAcknowledgedRecordsAgain() {
    String topic = topicOf(10, 0);
    work(topic, 1);
    List<OptionalLong> before = startOffsets();

    ResetPlan plan = groups.preview(to(Reset.Place.EARLIEST).withTopic(topic));
    assertThat(plan.readAgain()).isEqualTo(exactly(4));
    assertThat(groups.preview(to(Reset.Place.LATEST)).skipped()).isEqualTo(exactly(6));
    assertThat(groups.apply(plan, undo)).isTrue();
    assertThat(groups.describe(group).lag()).contains(exactly(10));

    execute(to(new Reset.Offset(7)));
    groups.undo(group, undo);
    groups.undo(group, undo);
    assertThat(startOffsets()).isEqualTo(before).endsWith(OptionalLong.empty());
  }

  @Test
  void aNewShareGroupStartsWhereItIsPut() {
    String topic = topicOf(10);

    execute(to(new Reset.Offset(8)).withTopic(topic).creating(Group.Type.SHARE));

    try (var worker = worker(topic)) {
      assertThat(take(worker)).extracting(ConsumerRecord::offset).containsExactly(8L, 9L);
      assertThatThrownBy(() -> groups.undo(group, undo)).hasMessageContaining("till on /127.0.0.1");
    }
  }

  private Reset to(Reset.Target target) {
    return Reset.of(group, target);
  }

  private boolean execute(Reset reset) {
    return groups.apply(groups.preview(reset), undo);
  }

  private List<OptionalLong> startOffsets() {
    return groups.describe(group).partitions().stream().map(Group.Partition::offset).toList();
  }

  private static List<Long> newOffsets(ResetPlan plan) {
    return plan.moves().stream().map(move -> move.newOffset().orElseThrow()).toList();
  }
}
