package dev.weir.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Cluster;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@WithKafka
class ExpectedTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [2] [1]     | right
          [1] [] [2]  | right
          [1]         | 1 of 2 rows are missing, such as [2]
          [1] [2] [1] | a row is doubled: [1]
          [1] [2] [3] | a row is wrong: [3]
          """)
  void findsEachKindOfFault(String written, String verdict, Cluster cluster, TestTopics topics)
      throws IOException {
    String topic = topics.create(2);
    topics.send(topic, written.split(" ", -1));
    Expected expected = Expected.of(List.of("[1]", "[2]")).ignoring(row -> row.isEmpty());

    assertThat(expected.faultIn(cluster, topic).orElse("right")).isEqualTo(verdict);
  }
}
