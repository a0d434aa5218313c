package dev.weir.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Cluster;
import dev.weir.core.Group;
import dev.weir.core.Reset;
import dev.weir.core.ResetPlan;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.tools.consumer.group.ConsumerGroupCommand;
import org.apache.kafka.tools.consumer.group.ShareGroupCommand;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Weir and Kafka's own tools, on the same groups. */
@WithKafka
class AgainstKafkaToolsTest extends GroupFixture {
  private static final Consumer<String[]> CONSUMER_GROUPS = ConsumerGroupCommand::main;
  private static final Consumer<String[]> SHARE_GROUPS = ShareGroupCommand::main;

  AgainstKafkaToolsTest(Cluster cluster, TestTopics topics) {
    super(cluster, topics);
  }

  @ParameterizedTest
  @ValueSource(strings = {"classic", "consumer"})
  void describeAgrees(String protocol) {
    String topic = topicOf(10, 3_000, 4);
    commit(topic, 4, 1);
    try (var unused = member(topic, protocol)) {
      Group seen = describedWhen(each -> each.summary().state() == GroupState.STABLE);
      var rows = new ArrayList<String>();
      for (Group.Partition each : seen.partitions()) {
        Group.Member member = each.members().get(0);
        rows.add(
            String.join(
                " ",
                group,
                topic,
                "" + each.id().partition(),
                offset(each),
                "" + each.endOffset().orElseThrow(),
                lag(each),
                member.id(),
                member.host(),
                member.clientId()));
      }

      assertThat(rowsOf(kafka(CONSUMER_GROUPS, "--describe")))
          .hasSize(3)
          .containsExactlyInAnyOrderElementsOf(rows);
      assertThat(rowsOf(kafka(CONSUMER_GROUPS, "--describe --state")))
          .singleElement()
          .asString()
          .endsWith(
              "(%s) %s Stable 1"
                  .formatted(seen.coordinator().orElseThrow(), seen.assignor().orElseThrow()));
    }
  }

  @Test
  void eachResetAgrees() {
    String topic = topicOf(10, 2, 0);
    commit(topic, 8, 1, 0);
    expire(topic, 3);

    Map.of(
            "--to-earliest",
            Reset.Place.EARLIEST,
            "--to-latest",
            Reset.Place.LATEST,
            "--to-current",
            Reset.Place.CURRENT,
            "--to-offset 1",
            new Reset.Offset(1),
            "--to-offset 5",
            new Reset.Offset(5),
            "--shift-by -6",
            new Reset.Shift(-6),
            "--shift-by 1",
            new Reset.Shift(1),
            "--to-datetime " + start.plusMillis(250_001),
            new Reset.Time(start.plusMillis(250_001)),
            "--by-duration P1D",
            new Reset.Time(start.minusSeconds(80_000)))
        .forEach(
            (flags, target) ->
                assertThat(OffsetsFile.format(groups.preview(Reset.of(group, target))).lines())
                    .as(flags)
                    .hasSize(3)
                    .containsExactlyInAnyOrderElementsOf(
                        kafka(
                                CONSUMER_GROUPS,
                                "--reset-offsets --all-topics --dry-run --export " + flags)
                            .filter(line -> line.contains(topic + ","))
                            .toList()));
  }

  @Test
  void eachReadsTheOthersExport(@TempDir Path scratch) throws IOException {
    String topic = topicOf(10, 10);
    commit(topic, 8, 9);
    Path file = scratch.resolve("offsets.csv");

    Files.writeString(
        file, OffsetsFile.format(groups.preview(Reset.of(group, new Reset.Shift(-2)))));
    assertThat(kafka(CONSUMER_GROUPS, "--reset-offsets --execute --from-file " + file))
        .isNotEmpty();
    assertThat(committed(topic)).isEqualTo(Map.of(0, 6L, 1, 7L));

    Files.write(
        file,
        kafka(CONSUMER_GROUPS, "--reset-offsets --all-topics --dry-run --export --shift-by -2")
            .toList());
    groups.apply(groups.preview(Reset.of(group, OffsetsFile.read(file, group))), scratch);
    assertThat(committed(topic)).isEqualTo(Map.of(0, 4L, 1, 5L));
  }

  @Test
  void shareGroupsAgree() {
    String topic = topicOf(10);
    work(topic, 2);
    Group.Partition seen = groups.describe(group).partitions().get(0);
    var time = start.plusMillis(250_001);
    ResetPlan plan = groups.preview(Reset.of(group, new Reset.Time(time)).withTopic(topic));

    assertThat(rowsOf(kafka(SHARE_GROUPS, "--describe")))
        .containsExactly(String.join(" ", group, topic, "0", offset(seen), lag(seen)));
    assertThat(
            rowsOf(
                kafka(
                    SHARE_GROUPS,
                    "--reset-offsets --dry-run --topic " + topic + " --to-datetime " + time)))
        .containsExactly(
            String.join(
                " ", group, topic, "0", "" + plan.moves().get(0).newOffset().orElseThrow()));
  }

  private static String offset(Group.Partition partition) {
    return partition.offset().isPresent() ? "" + partition.offset().getAsLong() : "-";
  }

  private static String lag(Group.Partition partition) {
    return partition.lag().map(lag -> "" + lag.records()).orElse("-");
  }

  private List<String> rowsOf(Stream<String> lines) {
    return lines
        .filter(line -> line.startsWith(group))
        .map(line -> line.strip().replaceAll(" +", " "))
        .toList();
  }

  private Stream<String> kafka(Consumer<String[]> tool, String flags) {
    PrintStream real = System.out;
    var printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, UTF_8));
    try {
      tool.accept(
          "--bootstrap-server %s --group %s %s".formatted(cluster, group, flags).split(" "));
    } finally {
      System.setOut(real);
    }
    return printed.toString(UTF_8).lines();
  }
}
