package dev.weir.cli;

import static dev.weir.testkit.TestTopics.uniqueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.core.Cluster;
import dev.weir.local.LocalKafka;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@WithKafka
class RecordCommandsTest {
  private final Cluster cluster;
  private final TestTopics topics;
  @TempDir Path folder;

  RecordCommandsTest(Cluster cluster, TestTopics topics) {
    this.cluster = cluster;
    this.topics = topics;
  }

  @Test
  void consumeRefusesFlagsThatContradictEachOther() {
    String topic = topics.create(1);

    assertThat(weir().run("consume", topic, "--from", "2099-01-01", "--until", "2020-01-01").err())
        .contains("--from must be before --until");
    assertThat(
            weir()
                .run("consume", topic, "--until-end", "--format", "envelope", "--print", "key")
                .err())
        .contains("Leave out --print");
  }

  @Test
  void produceSaysHowToEndOnlyAtATerminal() {
    String line = "produce " + topics.create(1);

    assertThat(ok(weir().onTerminal().input("a\n"), line).err()).contains("Ctrl-D ends");
    assertThat(ok(weir().input("a\n"), line).err()).doesNotContain("Ctrl-D");
  }

  @Test
  void aCsvFileComesBackAsJson() throws IOException {
    String topic = topics.create(1, Map.of("retention.ms", "-1"));
    Path file =
        Files.writeString(
            folder.resolve("prices.csv"), "Prices\nzip;day;price\n00501;03/04/2026;1,50\n");

    Cli.Result produced =
        ok(
            weir(),
            "produce %s %s --skip-lines 1 --decimal-mark , --date-order dmy --key zip --timestamp day"
                    .formatted(topic, file)
                + " -H a=1 -H a=2 --json");

    assertThat(produced.out()).contains("\"written\":1,\"not_written\":0,\"unknown\":0");
    assertThat(
            ok(
                    weir(),
                    "consume "
                        + topic
                        + " --until-end --print partition,offset,timestamp,key,headers")
                .lines())
        .containsExactly(
            "0\t0\t2026-04-03T00:00:00Z\t00501\ta=1,a=2\t{\"zip\":\"00501\",\"day\":\"2026-04-03\",\"price\":1.50}");
  }

  @Test
  void digitsSurviveAndNullEmptyAndATombstoneStayApart() {
    String topic = uniqueName("values");
    String digits = "[9007199254740993,799.929496989092949698,10.0]";

    ok(weir().input(digits + "\nnull"), "produce " + topic + " --create --format json");
    ok(weir().input("k:"), "produce " + topic + " --key-separator :");
    ok(weir(), "produce " + topic + " --tombstone k");

    assertThat(ok(weir(), "consume " + topic + " --until-end").lines())
        .containsExactly(digits, "null", "", "<tombstone>");
    assertThat(ok(weir(), "consume " + topic + " --from 1 --max 3 --json").out())
        .containsSubsequence("\"value\":\"null\"", "\"value\":\"\"", "\"value\":null");
  }

  @Test
  void controlCharactersReachAPipeButNotATerminal() {
    String topic = topics.create(1);
    topics.send(topic, "a\033[2J\nb");

    assertThat(ok(weir(), "consume " + topic + " --max 1").out()).isEqualTo("a\033[2J\nb\n");
    assertThat(ok(weir().onTerminal(), "consume " + topic + " --max 1").out())
        .isEqualTo("a\\u001b[2J\\nb\n");
  }

  @Test
  void aMemberResumesItsFileAndAClosedPipeCommitsNothing() throws IOException {
    String topic = topics.create(1);
    String member = "consume %s --group %s --protocol consumer".formatted(topic, uniqueName("g"));
    Path file = Files.writeString(folder.resolve("out"), "torn");
    ok(weir(), "produce " + topic + " --count 3 --value job");

    assertThat(ok(weir().intoClosedPipe(), member).err()).doesNotContain("error");
    ok(weir(), member + " --commit-every 1 --max 2 --output " + file);
    ok(weir(), member + " --until-end --output " + file);

    assertThat(Files.readAllLines(file)).containsExactly("torn", "job 1", "job 2", "job 3");
  }

  @Test
  void ctrlCEndsFollowingWithSuccess() {
    String topic = topics.create(1);
    topics.send(topic, "a");
    var out = new ByteArrayOutputStream();
    Cli following = weir().outputTo(out);
    var running = CompletableFuture.supplyAsync(() -> following.run("consume", topic));

    await().until(() -> out.size() > 0);
    following.interrupt();

    assertThat(running.join().exitCode()).isZero();
  }

  @Test
  void aBrokenLineExitsWithOneAndTheCounts() {
    Cli.Result result =
        weir().input("{}\n{\n").run("produce", topics.create(1), "--format", "json");

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err())
        .contains("standard input, line 2", "1 written, 1 not written, 0 unknown");
  }

  @Test
  void kafkasOwnSpellingsWorkOnASaslCluster(LocalKafka kafka) throws IOException {
    String topic = uniqueName("kafka");
    Path file = folder.resolve("client.properties");
    var properties = new Properties();
    properties.putAll(kafka.tlsClusterAs(WithKafka.USER).clientProperties());
    try (var out = Files.newBufferedWriter(file)) {
      properties.store(out, null);
    }

    ok(new Cli(folder), "topics --command-config %s --topic %s --create".formatted(file, topic));
    ok(
        new Cli(folder).input("k\tv"),
        "produce --producer.config %s --topic %s --property parse.key=true".formatted(file, topic));
    Cli.Result consumed =
        ok(
            new Cli(folder),
            "consume --consumer.config %s --topic %s --from-beginning --max-messages 1"
                    .formatted(file, topic)
                + " --property print.key=true --property key.separator=:");

    assertThat(consumed.lines()).containsExactly("k:v");
  }

  @Test
  void topicsAreCreatedListedAndDescribed() {
    String topic = uniqueName("prices");

    ok(weir(), "topics create " + topic + " --partitions 2 --config cleanup.policy=compact");
    ok(weir(), "topics create " + topic + " --if-not-exists");
    ok(weir(), "produce " + topic + " --tombstone a --tombstone a");

    assertThat(ok(weir(), "topics list").out())
        .containsPattern(topic + " +2 +1")
        .doesNotContain("__");
    assertThat(ok(weir(), "topics describe " + topic).out())
        .contains("2 partitions, at most 2 records", "cleanup.policy=compact");
    assertThat(ok(weir(), "topics describe " + topic + " --json").lines())
        .hasSize(2)
        .contains(
            """
            {"topic":"%s","partition":0,"leader":0,"replicas":[0],"in_sync_replicas":[0],\
            "start_offset":0,"end_offset":2,"settings":{"cleanup.policy":"compact"}}"""
                .formatted(topic));
  }

  @Test
  void deletingNeedsConsent() {
    String topic = topics.create(1);

    Cli.Result piped = weir().pipedOnTerminal().input("y\n").run("topics", "delete", topic);
    Cli.Result declined = weir().onTerminal().input("\n").run("topics", "delete", topic);

    assertThat(piped.exitCode()).isEqualTo(2);
    assertThat(piped.err()).contains("--yes");
    assertThat(declined.exitCode()).isEqualTo(1);
    assertThat(topics.exists(topic)).isTrue();

    ok(weir().onTerminal().input("y\n"), "topics delete " + topic);
    assertThat(topics.exists(topic)).isFalse();
    ok(weir(), "topics delete " + topics.create(1) + " --yes");
  }

  @ParameterizedTest
  @CsvSource({
    "produce, Name a topic",
    "produce t file --count 1, only one of",
    "produce t --value x, Add --count",
    "produce t --decimal-mark x, The decimal mark",
    "produce t --property acks=0, with -X",
    "consume t --commit-every 5, needs --group",
    "consume t --group g --partition 0, Leave out",
    "consume t --max -1, 0 or more",
    "consume t --from yesterday, give earliest",
    "consume t --until 03/04/2026, is not a time",
    "topics describe, Name one topic"
  })
  void aWrongCallExitsWithTwo(String line, String message) {
    Cli.Result result = weir().run(line.split(" "));

    assertThat(result.err()).contains(message);
    assertThat(result.exitCode()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "produce",
        "consume",
        "topics list",
        "topics describe",
        "topics create",
        "topics delete"
      })
  void helpHasAnExample(String command) {
    assertThat(ok(weir(), command + " --help").out()).contains("Example", "\n  weir " + command);
  }

  private Cli weir() {
    return new Cli(folder).env("WEIR_BOOTSTRAP_SERVER", cluster.bootstrapServers());
  }

  private static Cli.Result ok(Cli cli, String line) {
    Cli.Result result = cli.run(line.split(" "));
    assertThat(result.exitCode()).as(result.err()).isZero();
    return result;
  }
}
