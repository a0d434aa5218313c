package dev.weir.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Cluster;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the files under {@code resources} against the topics in {@code resources/topics}. */
@WithKafka
class QueryFilesTest {
  @BeforeAll
  static void loadTopics(Cluster cluster, TestTopics topics) throws Exception {
    try (Admin admin = Admin.create(cluster.clientProperties());
        Stream<Path> files = Files.list(Case.RESOURCES.resolve("topics"))) {
      for (Path file : files.toList()) {
        String topic = file.getFileName().toString().replace(".jsonl", "");
        admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
        topics.send(topic, Files.readAllLines(file).toArray(String[]::new));
      }
    }
  }

  static List<Case> queries() throws IOException {
    return Case.in("queries");
  }

  static List<Case> errors() throws IOException {
    return Case.in("errors");
  }

  static List<Case> refusals() throws IOException {
    return Case.in("refusals");
  }

  @ParameterizedTest
  @MethodSource({"queries", "errors"})
  void givesWhatItsFileSays(Case query, Cluster cluster) {
    assertThat(Case.outcome(cluster, query.script())).as(query.title()).isEqualTo(query.expected());
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void isRefusedWithoutACluster(Case query) {
    assertThatThrownBy(() -> Sql.check(query.script()))
        .as(query.title())
        .isInstanceOf(SqlException.class)
        .hasMessage(query.expected().replaceFirst("error: ", ""));
  }
}
