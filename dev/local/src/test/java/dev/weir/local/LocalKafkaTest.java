package dev.weir.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.core.Cluster;
import dev.weir.core.WeirException;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalKafkaTest {
  @TempDir Path directory;

  private LocalKafka.Builder stored() {
    return LocalKafka.builder().dataDirectory(directory).port(0);
  }

  @Test
  void keepsItsDataPortsAndShapeThroughRefusedStarts() throws Exception {
    String address;
    try (var kafka = stored().brokers(2).start()) {
      address = kafka.cluster().bootstrapServers();
      assertRefused(stored(), "already running on " + directory.toRealPath());
      create(kafka.cluster(), "kept");
    }

    assertRefused(stored().brokers(3), "cluster of 2 brokers, and cannot start as 3 brokers.");
    assertRefused(stored().dedicatedController(), "as 2 brokers with a dedicated controller.");

    try (var kafka = LocalKafka.builder().dataDirectory(directory).start()) {
      assertThat(kafka.cluster().bootstrapServers()).isEqualTo(address);
      assertThat(topics(kafka.cluster())).containsExactly("kept");
    }
  }

  @Test
  void namesATakenPortAndTakesItOnceFree() throws IOException {
    int port;
    try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = taken.getLocalPort();
      assertRefused(stored().brokers(3).port(port), "Cannot listen on port " + port);
    }

    try (var kafka = stored().port(port).start()) {
      assertThat(kafka.cluster().bootstrapServers()).isEqualTo("127.0.0.1:" + port);
    }
  }

  @Test
  void leavesSomeoneElsesFilesAlone() throws IOException {
    Path notes = Files.writeString(directory.resolve("notes.txt"), "mine");

    assertRefused(stored(), "not a Weir cluster's, such as 'notes.txt'");
    assertRefused(stored().dataDirectory(notes), "notes.txt is a file");
    assertRefused(stored().dataDirectory(notes.resolve("below")), "Cannot keep data in");

    assertThat(directory.toFile().list()).containsExactly("notes.txt");
    assertThat(notes).hasContent("mine");
  }

  @ParameterizedTest
  @CsvSource({"format=2,has format 2", "format=1,is damaged", "'',is damaged"})
  void refusesALayoutItCannotRead(String layout, String message) throws IOException {
    Path file = Files.writeString(directory.resolve("weir-cluster.properties"), layout);

    assertRefused(stored(), message);
    assertThat(file).hasContent(layout);
  }

  @Test
  void authorizerAppliesToUsers() throws Exception {
    try (var kafka =
        LocalKafka.builder()
            .user("reader", "a \"b\" \\ c;")
            .setting("authorizer.class.name", StandardAuthorizer.class.getName())
            .start()) {
      Cluster reader = kafka.clusterAs("reader");
      String login = reader.property("sasl.jaas.config").orElseThrow();

      create(kafka.cluster(), "allowed");
      assertThatThrownBy(() -> create(reader, "denied"))
          .hasCauseInstanceOf(TopicAuthorizationException.class);
      assertThatThrownBy(() -> topics(reader.with("sasl.jaas.config", login.replace("c;", "d;"))))
          .hasCauseInstanceOf(SaslAuthenticationException.class);
      assertThatThrownBy(() -> kafka.clusterAs("writer")).hasMessageContaining("[reader]");
      assertThatThrownBy(kafka::tlsCluster).hasMessageContaining("tls()");
    }
  }

  @Test
  void noThreadOutlivesCloseOrAFailedStart() {
    Set<Thread> before = Thread.getAllStackTraces().keySet();

    assertRefused(LocalKafka.builder().setting("num.io.threads", "many"), "num.io.threads");
    assertRefused(LocalKafka.builder().setting("log.dirs", "elsewhere"), "'log.dirs' follows");
    assertRefused(
        LocalKafka.builder().user("a", "b").setting("sasl.enabled.mechanisms", "NONE"), "JAAS");
    LocalKafka kafka = LocalKafka.start();
    Thread.currentThread().interrupt();
    kafka.close();
    assertThat(Thread.interrupted()).isTrue();
    kafka.close();

    await()
        .pollInSameThread()
        .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before));
  }

  /** Closes one cluster twice, leaves another open, and exits as a third makes its first file. */
  static final class Careless {
    public static void main(String[] args) {
      LocalKafka closed = LocalKafka.start();
      closed.close();
      closed.close();
      LocalKafka.start();
      new Thread(() -> LocalKafka.builder().tls().start()).start();
      var temporary = new File(System.getProperty("java.io.tmpdir"));
      await().pollInterval(Duration.ofMillis(1)).until(() -> temporary.list().length > 1);
      System.exit(0);
    }
  }

  @Test
  void noErrorOrFileOutlivesTheJvm() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                // Java 24 and later warn of Kafka's use of Unsafe and native code.
                "-XX:+IgnoreUnrecognizedVMOptions",
                "--sun-misc-unsafe-memory-access=allow",
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + directory,
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                "-cp",
                System.getProperty("java.class.path"),
                Careless.class.getName())
            .redirectErrorStream(true)
            .start();
    try {
      assertThat(process.getInputStream()).hasContent("");
      assertThat(process.waitFor()).isZero();
      assertThat(directory).isEmptyDirectory();
    } finally {
      process.destroyForcibly();
    }
  }

  private static void assertRefused(LocalKafka.Builder builder, String message) {
    assertThatThrownBy(() -> builder.start().close())
        .isInstanceOf(WeirException.class)
        .hasMessageContaining(message);
  }

  private static void create(Cluster cluster, String topic) throws Exception {
    try (var admin = Admin.create(cluster.clientProperties())) {
      admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    }
  }

  private static Set<String> topics(Cluster cluster) throws Exception {
    try (var admin = Admin.create(cluster.clientProperties())) {
      return admin.listTopics().names().get();
    }
  }
}
