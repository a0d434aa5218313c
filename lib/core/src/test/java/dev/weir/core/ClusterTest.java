package dev.weir.core;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.internal.ClientSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterTest {
  @TempDir Path folder;

  @Test
  void thePrefixIsAPropertyThatMustFitATopicName() {
    Cluster cluster = Cluster.at("localhost:9092");

    assertThat(cluster.prefix()).isEqualTo("weir.");
    assertThat(cluster.with("weir.prefix", "team-a.").prefix()).isEqualTo("team-a.");
    assertThatThrownBy(() -> cluster.withPrefix("team a")).hasMessageContaining("weir.prefix");
  }

  @Test
  void readsAPropertiesFileAsPeopleSaveIt() throws IOException {
    Path file =
        write(
            String.join(
                "\r\n",
                "\uFEFFbootstrap.servers = a:1, b:2 ",
                "# a note",
                "",
                "sasl.jaas.config=Module required \\",
                "  password='pä€';  ",
                "schema.registry.url=https://registry.example\t",
                "basic.auth.user.info=key:sécret"));

    Cluster cluster = Cluster.from(file);

    assertThat(cluster.clientProperties())
        .isEqualTo(
            Map.of(
                "bootstrap.servers", "a:1,b:2",
                "sasl.jaas.config", "Module required password='pä€';",
                "schema.registry.url", "https://registry.example",
                "basic.auth.user.info", "key:sécret"));
    assertThat(cluster).hasToString("a:1,b:2");
  }

  @Test
  void aFileWithNoAddressIsALayerButNotACluster() throws IOException {
    Path file = write("security.protocol=SSL");

    assertThat(ClientSettings.read(file)).isEqualTo(Map.of("security.protocol", "SSL"));
    assertThatThrownBy(() -> Cluster.from(file))
        .hasMessageContaining("no bootstrap.servers in " + file);
  }

  @Test
  void saysWhyAFileCannotBeRead() throws IOException {
    Path file = write("ssl.truststore.location=C:\\users\\ca.jks");
    assertThatThrownBy(() -> Cluster.from(file)).hasMessageContaining("write a backslash as");
    assertThatThrownBy(() -> Cluster.from(folder.resolve("clinet.properties")))
        .hasMessageContaining("Did you mean 'client.properties'?");
    assertThatThrownBy(() -> Cluster.from(folder)).hasMessageContaining("is a directory");

    Files.writeString(file, "bootstrap.servers=a:1", UTF_16);
    assertThatThrownBy(() -> Cluster.from(file)).hasMessageContaining("Save it as UTF-8");

    write("#".repeat(2 << 20));
    assertThatThrownBy(() -> Cluster.from(file)).hasMessageContaining("larger than 1 MiB");
  }

  @Test
  void takesTheValuesThatKafkaDoes() {
    Cluster cluster =
        Cluster.from(
            Map.of("bootstrap.servers", List.of("a:1", "b:2"), "n", 5, "type", String.class));

    assertThat(cluster.bootstrapServers()).isEqualTo("a:1,b:2");
    assertThat(cluster.property("n")).contains("5");
    assertThat(cluster.property("type")).contains("java.lang.String");
  }

  @Test
  void readsTheEnvironment() {
    assertThat(Cluster.fromEnvironment(Map.of("WEIR_BOOTSTRAP_SERVER", "a:1"))).hasToString("a:1");
    assertThatThrownBy(() -> Cluster.fromEnvironment(Map.of("WEIR_BOOTSTRAP_SERVER", " ")))
        .hasMessageContaining("WEIR_BOOTSTRAP_SERVER is not set");
  }

  @ParameterizedTest
  @CsvSource({"SASL_SSL://a.example:9092, a.example:9092", "[::1]:9092, [::1]:9092", "'a:1,', a:1"})
  void acceptsAnAddress(String written, String meant) {
    assertThat(Cluster.at(written).bootstrapServers()).isEqualTo(meant);
  }

  @ParameterizedTest
  @CsvSource({
    "kafka, has no port",
    "9092, has no host",
    "http://kafka:9092, is a URL",
    "kafka:90920, from 1 to 65535",
    "a:1;b:2, commas between",
    "'', is empty",
    "kafka://ann:hunter2@kafka:9092, cannot hold a user name"
  })
  void refusesAMalformedAddress(String written, String reason) {
    assertThatThrownBy(() -> Cluster.at(written))
        .isInstanceOf(WeirException.class)
        .hasMessageContaining(reason)
        .hasMessageNotContaining("hunter2");
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("client.properties"), text);
  }
}
