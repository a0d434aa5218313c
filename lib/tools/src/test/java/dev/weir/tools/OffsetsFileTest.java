package dev.weir.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OffsetsFileTest {
  @TempDir Path scratch;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "orders,0,5\norders,1,9007199254740993\n",
        "\uFEFForders,0,5\r\n\r\n,,\r\norders,1,9007199254740993",
        "orders;0;5;\n orders ; 1 ; 9007199254740993 ;\n",
        "\"orders\"\t\"0\"\t\"5\"\n\"orders\"\t\"1\"\t\"9007199254740993\"\n",
        "Offset,Topic,Partition\n5,orders,0\n9007199254740993,orders,1\n",
        "\"a,b\",orders,0,5\nother,orders,0,6\n\"a,b\",orders,1,9007199254740993\n"
      })
  void aFileAsPeopleSaveItGivesTheSameOffsets(String text) throws IOException {
    assertThat(read(text))
        .isEqualTo(
            Map.of(
                new TopicPartition("orders", 0),
                5L,
                new TopicPartition("orders", 1),
                9007199254740993L));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          orders,0,5/orders,1,1.23E+11    | line 2: the offset '1.23E+11' is not a whole number
          orders,0,5/orders,1,1,234       | line 2: expected 3 values, found 4
          orders,0,-1                     | line 1: the offset '-1'
          orders,4294967296,1             | line 1: the partition '4294967296'
          orders,0,9223372036854775808    | line 1: the offset '9223372036854775808'
          Offsets of Monday/orders,0,5    | line 1: expected 3 values, found 1
          orders,0,5/orders,0,6           | line 2: orders:0 has the offset 6 here and 5
          orders,0,5/"orders,1,6          | Check its quotes
          "a,c",orders,0,5                | no offsets for group 'a,b'. Did you mean 'a,c'?
          /                               | has no offsets
          """)
  void aDoubtfulRowStopsIt(String text, String message) {
    assertThatThrownBy(() -> read(text.replace('/', '\n')))
        .hasMessageContainingAll("offsets.csv", message);
  }

  private Map<TopicPartition, Long> read(String text) throws IOException {
    return OffsetsFile.read(Files.writeString(scratch.resolve("offsets.csv"), text), "a,b")
        .offsets();
  }
}
