package dev.weir.cli;

import static dev.weir.testkit.TestTopics.uniqueName;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.cli.Cli.Result;
import dev.weir.core.Cluster;
import dev.weir.local.LocalKafka;
import dev.weir.testkit.TestTopics;
import dev.weir.tools.Consume;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each test starts with a group at offset 3 of 5. In a command, G is the group and T the topic. */
class GroupCommandsTest {
  private static LocalKafka kafka;
  private static TestTopics topics;

  @TempDir Path home;
  private final String group = uniqueName("group");
  private String topic;

  @BeforeAll
  static void startWithAcls() {
    kafka =
        LocalKafka.builder()
            .user("guest", "guest-secret")
            .setting(
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
            .start();
    topics = TestTopics.on(kafka.cluster());
  }

  @AfterAll
  static void stop() {
    topics.close();
    kafka.close();
  }

  @BeforeEach
  void createGroup() {
    topic = topics.create(1);
    topics.send(topic, "a", "b", "c", "d", "e");
    Result created = weir("reset G --topic T --to-offset 3 --create --execute");
    assertThat(created.out()).contains("it had no offset, and will have 2 records waiting");
    assertThat(created.err()).contains("weir groups undo G").doesNotContain("skipped");
  }

  @Test
  void describesAndLists() {
    Result described = weir("describe G");

    assertThat(described.out())
        .startsWith("Group G: consumer (classic), Empty, 0 members, lag 2\n")
        .containsPattern("T +0 +3 +5 +2 +\\d+m?s +- +- +-");
    assertThat(described.err()).isEqualTo("The group has no members, and 2 records are waiting.\n");
    assertThat(
            weir("--describe --group G --json")
                .out()
                .replaceFirst("seconds\":[\\d.]+", "seconds\":1"))
        .isEqualTo(
            """
            {"group":"G","topic":"T","partition":0,"current_offset":3,"log_end_offset":5,"lag":2,\
            "lag_seconds":1,"consumer_id":null,"host":null,"client_id":null}
            """);
    assertThat(weir("describe G --state --json").out())
        .contains("\"state\":\"Empty\"", "\"members\":0");
    assertThat(weir("list --topic T --json").lines())
        .containsExactly(
            "{\"group\":\"G\",\"type\":\"consumer\",\"protocol\":\"classic\",\"state\":\"Empty\"}");
    assertThat(weir("--list --type consumer --state").out())
        .containsPattern("G +consumer +classic +Empty");
    assertThat(weir("list --type share,streams").out()).doesNotContain("G");
    assertThat(weir("list --state Stable").out()).doesNotContain("G");
  }

  @Test
  void resetsOnlyWithExecuteAndUndoes() {
    Result preview = weir("reset G --topic T:0 --to-datetime 2001-02-03T04:05");

    assertThat(preview.out()).containsPattern("T +0 +3 +0 +3 +0");
    assertThat(preview.err())
        .contains("2001-02-03T04:05:00Z (UTC)", "3 records will be read again", "add --execute");
    assertThat(offsets()).isEqualTo("T,0,3\n");

    assertThat(weir("--reset-offsets --group G --all-topics --shift-by 1 --execute --json").lines())
        .containsExactly(
            "{\"group\":\"G\",\"topic\":\"T\",\"partition\":0,\"old_offset\":3,\"new_offset\":4,\"note\":\"1 record will be skipped\"}");
    assertThat(weir("undo G --dry-run").out()).containsPattern("T +0 +4 +3 +1 +0");
    assertThat(offsets()).isEqualTo("T,0,4\n");
    assertThat(weir("undo G").exitCode()).isZero();
    assertThat(offsets()).isEqualTo("T,0,3\n");
  }

  @Test
  void anExportComesBackThroughFromFile() throws IOException {
    Path file = Files.writeString(home.resolve("saved.csv"), offsets().replace("T", topic));
    weir("reset G --all-topics --by-duration 1h --execute");
    assertThat(offsets()).isEqualTo("T,0,0\n");

    weir("reset G --execute --from-file " + file);

    assertThat(offsets()).isEqualTo("T,0,3\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          reset G --to-earliest                                 | 2 | with --topic or --all-topics
          reset G --all-topics                                  | 2 | Give one of --to-earliest
          reset G --all-topics --to-latest --shift-by 1         | 2 | Give one of --to-earliest
          reset G --topic T: --to-latest                        | 2 | as orders:0,1
          reset G --all-topics --to-latest --dry-run --execute  | 2 | not both
          reset G --all-topics --to-datetime 03/04/2026         | 2 | is not a time
          reset --group G --group H --all-topics --to-latest    | 2 | Name one group
          list --type queue                                     | 2 | but not 'queue'
          reset Gx --topic T --to-latest --execute              | 1 | Did you mean 'G'
          describe Gx                                           | 1 | Did you mean 'G'
          """)
  void aMistakeIsNamed(String command, int exitCode, String message) {
    Result result = weir(command);

    assertThat(result.exitCode()).isEqualTo(exitCode);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(message);
  }

  @Test
  void deletingNeedsConsent() {
    assertThat(weir("delete G").err()).contains("add --yes");
    assertThat(run(cli().onTerminal().input("n\n"), "delete G").exitCode()).isEqualTo(1);
    assertThat(offsets()).isEqualTo("T,0,3\n");

    assertThat(run(cli().onTerminal().input("y\n"), "delete G").err())
        .contains("Really delete consumer group 'G' (1 offset)", "Deleted");
    assertThat(weir("delete G --yes").err()).contains("does not exist");
  }

  @Test
  void watchingShowsTheGroupGainUntilCtrlC() {
    var printed = new ByteArrayOutputStream();
    Cli cli = cli().outputTo(printed);
    var watching = inThread(() -> run(cli, "describe G --watch --interval 100ms"));
    try {
      await().until(() -> printed.toString(UTF_8).contains("never, at this rate"));
      weir("reset G --all-topics --shift-by 1 --execute");
      await()
          .untilAsserted(
              () ->
                  assertThat(printed.toString(UTF_8))
                      .containsPattern("Z +0 +1 +\\S+ +\\d+\\.\\d +0\\.0 +in \\d"));
    } finally {
      cli.interrupt();
    }

    assertThat(watching.join().exitCode()).isZero();
    assertThat(watching.join().err()).containsOnlyOnce("no members");
  }

  @Test
  void anActiveGroupIsRefusedAndWhatIsHiddenOfItIsUnknown() throws Exception {
    Cluster named = kafka.cluster().with("client.id", "till\033[2J");
    Consume member = Consume.from(named, topic).group(group, GroupProtocol.CONSUMER);
    var running = inThread(() -> member.into(record -> {}));
    try {
      await()
          .untilAsserted(
              () ->
                  assertThat(weir("describe G --members").out())
                      .containsPattern("/127.0.0.1 +till\\\\u001b\\[2J +1 +T:0"));
      Result refused = weir("reset G --all-topics --to-earliest --execute");
      assertThat(refused.exitCode()).isEqualTo(1);
      assertThat(refused.err()).contains("1 member: till\\u001b[2J on /127.0.0.1");

      allow(AclOperation.DESCRIBE, ResourceType.GROUP, group);
      assertThat(asGuest("describe G").out()).contains("members unknown, lag unknown");
    } finally {
      member.stop();
      running.join();
    }
  }

  @Test
  void aUserWithFewAclsSeesWhatItMayAndIsToldTheRest() throws Exception {
    assertThat(asGuest("describe G").err()).contains("--operation Describe --group G");
    allow(AclOperation.DESCRIBE, ResourceType.GROUP, group);
    assertThat(asGuest("describe G").out()).contains("lag unknown");

    allow(AclOperation.DESCRIBE, ResourceType.TOPIC, topic);
    Result described = asGuest("describe G --json");
    assertThat(described.out())
        .contains("\"lag\":2,\"lag_seconds\":null", "\"lag_is_upper_bound\":true");
    assertThat(described.err()).contains("--operation Read --topic T");
    assertThat(asGuest("list --topic T").out()).contains("G");
    assertThat(asGuest("reset G --all-topics --to-earliest").err())
        .contains("at most 3 records will be read again");

    String reset = "reset G --all-topics --to-earliest --execute";
    assertThat(asGuest(reset).err()).contains("Nothing was moved", "--operation Read --group G");
    allow(AclOperation.READ, ResourceType.GROUP, group);
    assertThat(asGuest(reset).err()).contains("Nothing was moved", "--operation Read --topic T");
    allow(AclOperation.READ, ResourceType.TOPIC, topic);
    assertThat(asGuest(reset).exitCode()).isZero();
    assertThat(asGuest("undo G").exitCode()).isZero();
    assertThat(asGuest("describe G --json").out())
        .contains("\"lag\":2,")
        .doesNotContain("upper_bound");
    assertThat(asGuest("delete G --yes").err()).contains("--operation Delete --group G");
  }

  @Test
  void aResetThatIsHalfAllowedCanBeUndone() throws Exception {
    String other = topics.create(1);
    allow(AclOperation.READ, ResourceType.GROUP, group);
    allow(AclOperation.READ, ResourceType.TOPIC, topic);
    allow(AclOperation.DESCRIBE, ResourceType.TOPIC, other);

    Result half = asGuest("reset G --topic T --to-earliest --execute --topic " + other);

    assertThat(half.exitCode()).isEqualTo(1);
    assertThat(half.err())
        .contains("Some offsets may have moved", "--operation Read --topic " + other);
    assertThat(offsets()).isEqualTo("T,0,0\n");
    assertThat(asGuest("undo G").exitCode()).isZero();
    assertThat(offsets()).isEqualTo("T,0,3\n");
  }

  private String offsets() {
    return weir("reset G --all-topics --to-current --export").out();
  }

  private Cli cli() {
    return new Cli(home).env("WEIR_BOOTSTRAP_SERVER", kafka.cluster().bootstrapServers());
  }

  private Result weir(String command) {
    return run(cli(), command);
  }

  /** Over SASL, through a properties file. */
  private Result asGuest(String command) throws IOException {
    var properties = new Properties();
    properties.putAll(kafka.clusterAs("guest").clientProperties());
    Path file = home.resolve("guest.properties");
    try (var out = Files.newOutputStream(file)) {
      properties.store(out, null);
    }
    return run(new Cli(home), command + " --command-config " + file);
  }

  private Result run(Cli cli, String command) {
    String typed = "groups " + command.replace(" G", " " + group).replace(" T", " " + topic);
    Result result = cli.run(typed.split(" "));
    return new Result(result.exitCode(), shortened(result.out()), shortened(result.err()));
  }

  private String shortened(String text) {
    return text.replace(group, "G").replace(topic, "T");
  }

  private static <T> CompletableFuture<T> inThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }

  private static void allow(AclOperation operation, ResourceType type, String name)
      throws Exception {
    var entry = new AccessControlEntry("User:guest", "*", operation, AclPermissionType.ALLOW);
    var acl = new AclBinding(new ResourcePattern(type, name, PatternType.LITERAL), entry);
    try (Admin admin = Admin.create(kafka.cluster().clientProperties())) {
      admin.createAcls(List.of(acl)).all().get();
      await().until(() -> admin.describeAcls(acl.toFilter()).values().get().contains(acl));
    }
  }
}
