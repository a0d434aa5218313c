package dev.weir.tools;

import static dev.weir.testkit.WithKafka.USER;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.core.Cluster;
import dev.weir.core.Topics;
import dev.weir.core.WeirException;
import dev.weir.local.LocalKafka;
import dev.weir.testkit.WithKafka;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Left to itself, Kafka's client would take a minute over most of these. */
@WithKafka
@Timeout(30)
class ConnectionErrorsTest {
  private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule";

  private final LocalKafka kafka;

  ConnectionErrorsTest(LocalKafka kafka) {
    this.kafka = kafka;
  }

  @Test
  void aClosedPort() throws IOException {
    String address = "127.0.0.1:" + FakeServer.closedPort();

    assertThat(error(Cluster.at(address))).contains(address, "nothing listens there");
  }

  @Test
  void oneAddressThatWorksIsEnough() throws IOException {
    String closed = "127.0.0.1:" + FakeServer.closedPort();
    try (var topics = Topics.on(Cluster.at(closed + "," + kafka.cluster()))) {
      assertThat(topics.exists("nothing")).isFalse();
    }
  }

  @Test
  void anUnknownHost() {
    // A label this long cannot be put in a DNS query, so the test sends nothing.
    String host = "x".repeat(70) + ".invalid";

    assertThat(error(Cluster.at(host + ":9092"))).contains("The host '" + host + "' is not known");
  }

  @Test
  void aServerThatIsNotKafka() throws IOException {
    try (var web = answeringBlankLines("HTTP/1.1 400 Bad Request\r\n\r\n");
        var other = answeringBlankLines("-ERR unknown command\r\n");
        var silent = answeringBlankLines("");
        var rude = new FakeServer(Socket::close)) {
      var errors =
          Stream.of(web, other, silent, rude)
              .map(
                  server ->
                      CompletableFuture.supplyAsync(
                          () -> error(server.cluster()), task -> new Thread(task).start()))
              .toList();

      assertThat(errors.get(0).join()).contains("is a web server");
      assertThat(errors.get(1).join()).contains("not a Kafka broker");
      assertThat(errors.get(2).join()).contains("no answer came within 6s");
      assertThat(errors.get(3).join()).contains("closes it without an answer");
    }
  }

  @Test
  void anAdvertisedAddressThatCannotBeReached() throws IOException {
    int advertised = FakeServer.closedPort();
    try (var broker = brokerWith(ApiKeys.METADATA.latestVersion(), advertised)) {
      assertThat(error(broker.cluster()))
          .contains("sends clients to 127.0.0.1:" + advertised, "advertised.listeners");
    }
  }

  @Test
  void aBrokerThatIsTooOld() throws IOException {
    try (var broker = brokerWith((short) -1, FakeServer.closedPort())) {
      assertThat(error(broker.cluster())).contains("is too old");
    }
  }

  @Test
  void aWrongPassword() {
    String jaas = PLAIN + " required username=\"tester\" password=\"hunter2\";";

    assertThat(error(kafka.tlsClusterAs(USER).with("sasl.jaas.config", jaas)))
        .contains("refused the login", "password");
  }

  @Test
  void missingSasl() {
    assertThat(error(Cluster.at(kafka.clusterAs(USER).bootstrapServers())))
        .contains("requires a SASL login", "security.protocol=SASL_PLAINTEXT", "(PLAIN)");
    assertThat(error(kafka.tlsClusterAs(USER).with("security.protocol", "SSL")))
        .contains("requires a SASL login", "security.protocol=SASL_SSL");
  }

  @Test
  void saslAgainstAnOpenPort() {
    assertThat(error(at(kafka.cluster(), kafka.clusterAs(USER))))
        .contains("does not use SASL", "security.protocol=PLAINTEXT");
  }

  @Test
  void aWrongOrMissingMechanism() {
    String scram =
        "org.apache.kafka.common.security.scram.ScramLoginModule required username=a password=hunter2;";

    assertThat(error(kafka.clusterAs(USER).with("sasl.mechanism", "plain")))
        .contains("has no sasl.mechanism 'plain'");
    assertThat(
            error(
                kafka
                    .clusterAs(USER)
                    .with("sasl.mechanism", "SCRAM-SHA-512")
                    .with("sasl.jaas.config", scram)))
        .contains("SCRAM-SHA-512", "[PLAIN]", "Set sasl.mechanism");
    assertThat(error(without("sasl.mechanism", kafka.clusterAs(USER))))
        .contains("sasl.mechanism is not set");
  }

  @Test
  void tlsAgainstAPlainPort() {
    assertThat(error(at(kafka.cluster(), kafka.tlsCluster())))
        .contains("does not use TLS", "security.protocol=PLAINTEXT");
  }

  @Test
  void plainAgainstATlsPort() {
    assertThat(error(at(kafka.tlsCluster(), kafka.cluster()))).contains("expects TLS");
  }

  @Test
  void anUntrustedCertificate() {
    assertThat(error(at(kafka.tlsCluster(), kafka.cluster()).with("security.protocol", "SSL")))
        .contains("is not trusted", "ssl.truststore.location");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JKS", "PEM"})
  void aTrustStoreThatIsMissingOrIsNotOne(String type, @TempDir Path folder) throws IOException {
    Path file = folder.resolve("ca");
    Cluster cluster =
        at(kafka.tlsCluster(), kafka.cluster())
            .with("security.protocol", "SSL")
            .with("ssl.truststore.type", type)
            .with("ssl.truststore.location", file.toString());

    assertThat(error(cluster)).contains("ssl.truststore.location names " + file, "does not exist");
    Files.writeString(file, "not a certificate");
    assertThat(error(cluster)).contains("Cannot load " + file, "ssl.truststore.type");
  }

  @Test
  void aBadPropertyValue() {
    assertThat(error(kafka.cluster().with("request.timeout.ms", "5s")))
        .contains("not valid", "5s", "request.timeout.ms");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        PLAIN + " required username=\"a\" password=\"x\"hunter2\";",
        PLAIN + " required username=a password=my hunter2;",
        PLAIN + " hunter2;",
        PLAIN + " required username=\"a\" password=\"hunter2\"",
        "hunter2 required;",
        "hunter2"
      })
  void aMalformedLoginIsNotEchoed(String jaas) {
    assertThat(error(kafka.clusterAs(USER).with("sasl.jaas.config", jaas)))
        .contains("sasl.jaas.config is malformed");
  }

  @Test
  void aMissingLogin() {
    assertThat(error(without("sasl.jaas.config", kafka.clusterAs(USER))))
        .contains("sasl.jaas.config is not set");
  }

  private static String error(Cluster cluster) {
    WeirException failure =
        catchThrowableOfType(
            WeirException.class,
            () -> {
              try (var topics = Topics.on(cluster)) {
                topics.list();
              }
            });
    var trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain("hunter2", WithKafka.PASSWORD);
    return failure.getMessage();
  }

  private static FakeServer answeringBlankLines(String reply) throws IOException {
    return new FakeServer(
        client -> {
          var lines = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
          for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            if (line.isEmpty()) {
              client.getOutputStream().write(reply.getBytes(US_ASCII));
            }
          }
        });
  }

  /** A broker that knows Metadata up to this version, and advertises this port. */
  private static FakeServer brokerWith(short metadataVersion, int advertisedPort)
      throws IOException {
    return FakeServer.broker(
        request -> {
          if (request.apiKey() == ApiKeys.METADATA) {
            var metadata = new MetadataResponseData();
            metadata
                .brokers()
                .add(new MetadataResponseBroker().setHost("127.0.0.1").setPort(advertisedPort));
            return metadata;
          }
          var versions = new ApiVersionsResponseData();
          if (metadataVersion >= 0) {
            versions
                .apiKeys()
                .add(
                    new ApiVersion().setApiKey(ApiKeys.METADATA.id).setMaxVersion(metadataVersion));
          }
          return versions;
        });
  }

  private static Cluster at(Cluster address, Cluster settings) {
    return settings.with("bootstrap.servers", address.bootstrapServers());
  }

  private static Cluster without(String property, Cluster cluster) {
    Map<String, Object> properties = cluster.clientProperties();
    properties.remove(property);
    return Cluster.from(properties);
  }
}
