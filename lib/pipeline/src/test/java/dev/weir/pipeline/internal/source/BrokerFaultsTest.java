package dev.weir.pipeline.internal.source;

import static dev.weir.pipeline.internal.source.Logs.LONG_ENOUGH;
import static dev.weir.pipeline.internal.source.Logs.drain;
import static dev.weir.pipeline.internal.source.Logs.fill;
import static dev.weir.pipeline.internal.source.Logs.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.core.Cluster;
import dev.weir.core.WeirException;
import dev.weir.core.internal.Connection;
import dev.weir.local.LocalKafka;
import dev.weir.pipeline.internal.source.fetch.FetchReader;
import dev.weir.testkit.TestTopics;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both sources, on two brokers that these tests stop, damage and lock. */
class BrokerFaultsTest {
  @TempDir static Path directory;
  private static LocalKafka kafka;
  private static Cluster cluster;
  private static Admin admin;

  private final List<RecordSource> opened = new ArrayList<>();

  @BeforeAll
  static void start() {
    kafka =
        LocalKafka.builder()
            .brokers(2)
            .port(0)
            .dataDirectory(directory)
            .user("reader", "secret")
            .setting(
                "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
            .setting("quota.window.num", "2")
            .setting("log.cleaner.backoff.ms", "50")
            .setting("replica.fetch.wait.max.ms", "50")
            .setting("replica.fetch.backoff.ms", "50")
            .start();
    cluster =
        kafka.cluster().with("reconnect.backoff.max.ms", "100").with("retry.backoff.max.ms", "100");
    admin = Admin.create(cluster.clientProperties());
  }

  @AfterAll
  static void stop() {
    admin.close();
    kafka.close();
  }

  @AfterEach
  void closeSources() {
    opened.forEach(RecordSource::close);
  }

  @Test
  void readsOnThroughALeaderChangeAndARestart() throws Exception {
    String moved = create(Map.of(), 1, 0);
    String stranded = create(Map.of(), 1);
    // With no second bootstrap, the sources must find the new leader through the other broker.
    Cluster batchByBatch =
        cluster.with("fetch.max.bytes", "1").with("metadata.recovery.strategy", "none");
    var reads = new ArrayList<Runnable>();
    for (String topic : List.of(moved, stranded)) {
      fill(cluster, topic, 1, 2_000, Map.of());
      List<Seen> expected = Logs.consume(cluster, range(topic, 0, 2_000));
      for (RecordSource source : open(batchByBatch, topic, 2_000)) {
        var seen = new ArrayList<>(Seen.in(source.poll(LONG_ENOUGH)));
        reads.add(
            () -> {
              seen.addAll(drain(source));
              assertThat(seen).isEqualTo(expected);
            });
      }
    }
    Cluster impatient =
        cluster.with("default.api.timeout.ms", "500").with("request.timeout.ms", "500");
    List<RecordSource> hopeless =
        await()
            .pollInSameThread()
            .ignoreExceptions()
            .until(() -> open(impatient, stranded, 2_000), sources -> true);

    kafka.stopBroker(1);
    try {
      reads.subList(0, 2).forEach(Runnable::run);
      for (RecordSource source : hopeless) {
        assertThatThrownBy(() -> drain(source))
            .isInstanceOf(WeirException.class)
            .hasMessageContainingAll(stranded, "offset 0 of 2000", "default.api.timeout.ms");
      }
    } finally {
      kafka.startBroker(1);
    }
    reads.subList(2, 4).forEach(Runnable::run);
  }

  @Test
  void noticesThatANewLeaderLacksWhatWasRead() throws Exception {
    String topic = create(Map.of("unclean.leader.election.enable", "true"), 0, 1);
    fill(cluster, topic, 1, 5, Map.of());
    kafka.stopBroker(1);
    fill(cluster, topic, 1, 5, Map.of());
    List<RecordSource> sources =
        open(cluster.with("metadata.recovery.rebootstrap.trigger.ms", "300"), topic, 30);
    for (RecordSource source : sources) {
      for (int seen = 0; seen < 10; ) {
        seen += source.poll(LONG_ENOUGH).size();
      }
    }

    kafka.stopBroker(0);
    kafka.startBroker(1);
    try {
      // The new log grows past the old position, so only its epochs tell the difference.
      fill(cluster, topic, 1, 25, Map.of());
      for (RecordSource source : sources) {
        assertThatThrownBy(() -> drain(source))
            .hasMessageContaining("cut back to offset 5 after it was read up to 10");
      }
    } finally {
      kafka.startBroker(0);
    }
  }

  @Test
  void passesTheGapsThatCompactionLeaves() throws Exception {
    String topic =
        create(
            Map.of(
                "cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"),
            0);
    try (var producer = Logs.producer(cluster, Map.of("linger.ms", 60_000))) {
      for (String keys : List.of("abc", "xx", "xyx", "bcx", "z")) {
        // Each batch is newer than segment.ms, and so closes the segment before it.
        long last = System.currentTimeMillis();
        await().until(() -> System.currentTimeMillis() > last + 1);
        for (int i = 0; i < keys.length(); i++) {
          var unused = producer.send(Logs.record(topic, keys.substring(i, i + 1), keys));
        }
        producer.flush();
      }
    }
    await().atMost(LONG_ENOUGH).until(() -> Logs.consume(cluster, range(topic, 0, 12)).size() == 6);

    assertThat(Logs.readEveryWay(cluster, range(topic, 0, 12)))
        .extracting(Seen::offset)
        .containsExactly(0L, 6L, 8L, 9L, 10L, 11L);
    assertThat(Logs.readEveryWay(cluster, range(topic, 1, 5))).isEmpty();
  }

  @Test
  void namesABatchThatWasDamagedOnDisk() throws Exception {
    String topic = create(Map.of(), 0);
    fill(cluster, topic, 1, 2, Map.of());
    fill(cluster, topic, 1, 1, Map.of());
    try (Stream<Path> files = Files.walk(directory)) {
      Path segment =
          files
              .filter(file -> file.endsWith(Path.of(topic + "-0", "0".repeat(20) + ".log")))
              .findFirst()
              .orElseThrow();
      try (var log = new RandomAccessFile(segment.toFile(), "rw")) {
        log.seek(log.length() - 1);
        log.write(0x55);
      }
    }

    for (RecordSource source : open(cluster, topic, 3)) {
      assertThat(source.poll(LONG_ENOUGH).size()).isEqualTo(2);
      assertThatThrownBy(() -> drain(source))
          .isInstanceOf(WeirException.class)
          .hasMessageContainingAll(topic, "offset 2", "corrupt");
    }
    assertThat(Logs.readEveryWay(cluster, range(topic, 0, 1))).hasSize(1);
  }

  @Test
  void needsOnlyTheRightToReadAndNamesIt() throws Exception {
    String topic = create(Map.of(), 0);
    fill(cluster, topic, 1, 3, Map.of());
    Cluster reader = kafka.clusterAs("reader");
    allow(topic, AclOperation.DESCRIBE);

    await()
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(Logs.ranges(reader, topic)).hasSize(1));
    for (RecordSource source : open(reader, topic, 3)) {
      assertThatThrownBy(() -> drain(source))
          .hasMessageContainingAll("not allowed to read topic '" + topic, "--operation Read");
    }

    allow(topic, AclOperation.READ);
    await()
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(Logs.readEveryWay(reader, range(topic, 0, 3))).hasSize(3));
  }

  @Test
  void quotaSlowsTheReadWithoutEndingIt() throws Exception {
    String topic = create(Map.of(), 0);
    fill(cluster, topic, 1, 1_600, Map.of());
    String client = TestTopics.uniqueName("client");
    var quota =
        new ClientQuotaAlteration(
            new ClientQuotaEntity(Map.of(ClientQuotaEntity.CLIENT_ID, client)),
            List.of(new ClientQuotaAlteration.Op("consumer_byte_rate", 150_000.0)));
    admin.alterClientQuotas(List.of(quota)).all().get();
    var connection =
        Connection.open(cluster.with("client.id", client).with("fetch.max.bytes", "50000"));
    var reader = new FetchReader(connection);

    try (var source = new WatchedSource(connection, reader)) {
      await()
          .pollInSameThread()
          .atMost(LONG_ENOUGH)
          .until(
              () -> {
                source.assign(range(topic, 0, 1_600));
                assertThat(drain(source)).hasSize(1_600);
                return reader.isThrottled();
              });
    }
  }

  @Test
  void namesAWrongPassword() {
    Cluster reader = kafka.clusterAs("reader");
    String login = reader.property("sasl.jaas.config").orElseThrow();
    Cluster wrong = reader.with("sasl.jaas.config", login.replace("secret", "guess"));

    for (SourceKind kind : SourceKind.values()) {
      assertThatThrownBy(() -> RecordSource.open(wrong, kind))
          .hasMessageContaining("refused the login");
    }
  }

  private List<RecordSource> open(Cluster from, String topic, long end) {
    var sources = new ArrayList<RecordSource>();
    for (SourceKind kind : SourceKind.values()) {
      RecordSource source = RecordSource.open(from, kind);
      opened.add(source);
      source.assign(range(topic, 0, end));
      sources.add(source);
    }
    return sources;
  }

  /** One partition, led by the first of the replicas. */
  private static String create(Map<String, String> settings, Integer... replicas) throws Exception {
    String name = TestTopics.uniqueName("topic");
    admin
        .createTopics(List.of(new NewTopic(name, Map.of(0, List.of(replicas))).configs(settings)))
        .all()
        .get();
    await().ignoreExceptions().until(() -> Logs.ranges(cluster, name).size() == 1);
    return name;
  }

  private static void allow(String topic, AclOperation operation) throws Exception {
    var binding =
        new AclBinding(
            new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL),
            new AccessControlEntry("User:reader", "*", operation, AclPermissionType.ALLOW));
    admin.createAcls(List.of(binding)).all().get();
  }
}
