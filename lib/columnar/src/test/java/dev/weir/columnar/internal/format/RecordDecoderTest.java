package dev.weir.columnar.internal.format;

import static dev.weir.columnar.DataType.BIGINT;
import static dev.weir.columnar.DataType.STRING;
import static dev.weir.columnar.DataType.array;
import static dev.weir.columnar.DataType.field;
import static dev.weir.columnar.DataType.row;
import static dev.weir.columnar.internal.format.Decoded.DECLARED;
import static dev.weir.columnar.internal.format.Decoded.INFERRED;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.ByteBatchBuilder;
import dev.weir.columnar.internal.batch.MetadataColumn;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordDecoderTest {
  private static final DataType.Row ID = row(field("id", BIGINT));
  private static final DataType.Row VALUE = row(MetadataColumn.VALUE.field());

  @Test
  void fillsMetadataColumnsBesideEscapedFields() {
    var records =
        new ByteBatchBuilder()
            .reset("orders", 3)
            .add(
                7,
                1000,
                utf8("k"),
                utf8("{\"__key\":1}"),
                new RecordHeader("h", utf8("v".repeat(99))))
            .add(8, 2000, null, utf8("broken"))
            .add(9, -1, null, null, new RecordHeader("none", null))
            .build();
    var columns =
        new DataType.Row(
            Stream.concat(
                    Stream.of(MetadataColumn.values()).map(MetadataColumn::field),
                    Stream.of(field("___key", BIGINT)))
                .toList());

    Decoded decoded = Decoded.of(DECLARED, columns, records);

    assertThat(decoded.rows.get(0))
        .containsExactly(
            "k", "{\"__key\":1}", Instant.ofEpochSecond(1), 3, 7L, Map.of("h", "v".repeat(99)), 1L);
    assertThat(decoded.bad).containsOnlyKeys(1);
    assertThat(decoded.rows.get(2))
        .containsExactly(null, null, null, 3, 9L, Collections.singletonMap("none", null), null);
  }

  @Test
  void tellsNullFromEmptyFromTombstone() {
    Decoded decoded =
        Decoded.of(DECLARED, row(field("id", BIGINT), VALUE.fields().get(0)), "null", "", null);

    assertThat(decoded.rows).isEqualTo(Map.of(0, asList(null, "null"), 2, asList(null, null)));
    assertThat(decoded.bad.get(1)).hasMessageContaining("empty");
  }

  @Test
  void findsTheSameRecordsMalformedUnlessOnlyTheValueIsAskedFor() {
    String[] values = {"{\"id\":1}", "{\"id\":2,\"other\":[1,]}"};

    assertThat(Decoded.of(DECLARED, ID, values).bad).containsOnlyKeys(1);
    assertThat(Decoded.of(DECLARED, row(), values).bad).containsOnlyKeys(1);
    assertThat(Decoded.of(DECLARED, VALUE, values).rows.get(1)).containsExactly(values[1]);
    assertThat(Decoded.of(new ValueFormat.Raw(), row(), values).rows).containsOnlyKeys(0, 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"id":1} x      | expected the end of the record at byte 10, but found 'x'
          {"id":1.5,      | expected a field name in double quotes at byte 11, but found the end
          {'id':1}        | expected a field name in double quotes at byte 2
          {"id" 1}        | expected ':' at byte 7
          {"id":01}       | expected ',' or '}' at byte 8
          {"id":NaN}      | expected a value at byte 7
          {"a":"C:\\dir"} | expected an escape
          {"a":"open      | expected a closing quote at byte 11
          hello           | not JSON: expected a value at byte 1
          [{"id":1}]      | the value is an array, where a JSON object was expected
          42              | the value is a number
          """)
  void saysWhereARecordIsMalformed(String value, String reason) {
    assertThat(Decoded.of(DECLARED, ID, value).bad.get(0))
        .isNotInstanceOf(MisfitException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void recognisesOtherEncodings() {
    Decoded decoded =
        Decoded.of(
            DECLARED,
            ID,
            List.of(
                new byte[] {0, 0, 0, 1, 2, '{', '}'},
                "{}".getBytes(UTF_16),
                "{\"a\":\"café\"}".getBytes(ISO_8859_1),
                utf8("\ufeff{\"id\":1}\r\n")));

    assertThat(decoded.bad.get(0)).hasMessageContaining("schema registry, with the schema id 258");
    assertThat(decoded.bad.get(1)).hasMessageContaining("binary");
    assertThat(decoded.bad.get(2)).hasMessageContaining("UTF-8 at byte 10");
    assertThat(decoded.rows).isEqualTo(Map.of(3, List.of(1L)));
  }

  @Test
  void refusesWhatIsJustBeyondALimit() {
    Decoded decoded =
        Decoded.of(
            DECLARED,
            ID,
            "{\"a\":" + "[".repeat(999) + "]".repeat(999) + "}",
            "{\"a\":" + "[".repeat(1000) + "]".repeat(1000) + "}",
            "{\"a\":" + "1".repeat(1000) + "}",
            "{\"a\":" + "1".repeat(1001) + "}",
            "{\"a\":\"" + "x".repeat((16 << 20) - 8) + "\"}",
            "{\"a\":\"" + "x".repeat((16 << 20) - 7) + "\"}");

    assertThat(decoded.rows).containsOnlyKeys(0, 2, 4);
    assertThat(decoded.bad.get(1)).hasMessageContaining("limit of 1000 levels");
    assertThat(decoded.bad.get(3)).hasMessageContaining("1001 characters, above the limit of 1000");
    assertThat(decoded.bad.get(5))
        .hasMessageContaining("16777217 bytes, above the limit of 16 MiB");
  }

  @Test
  void prefersTheExactNameAndThenTheLastValue() {
    Decoded decoded =
        Decoded.of(
            DECLARED,
            row(field("née", BIGINT)),
            "{\"NÉE\":1}",
            "{\"née\":2,\"NÉE\":0}",
            "{\"NÉE\":0,\"n\\u00e9e\":3}",
            "{\"née\":\"misfit\",\"née\":4}",
            "{\"Née\":0,\"NÉE\":5}");

    assertThat(decoded.rows.values().stream().flatMap(List::stream))
        .containsExactly(1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void keepsInferredColumnsApartThatDifferInCase() {
    assertThat(Decoded.of(INFERRED, ID, "{\"ID\":1}").rows.get(0)).containsOnlyNulls();
  }

  @Test
  void namesThePathOfAMisfitAndDropsOnlyItsRecord() {
    var columns = row(field("name", STRING), field("items", array(row(field("n", BIGINT)))));

    Decoded decoded =
        Decoded.of(
            DECLARED,
            columns,
            "{\"name\":\"bad\",\"items\":[{\"n\":1},null,{\"n\":1.5}]}",
            "{\"name\":\"good\",\"items\":[{\"n\":2,\"pruned\":true}]}",
            "{\"items\":{}}");

    assertThat(decoded.rows).isEqualTo(Map.of(1, List.of("good", List.of(Map.of("n", 2L)))));
    assertThat(decoded.bad.get(0))
        .isInstanceOf(MisfitException.class)
        .hasMessage("the field `items[].n` is BIGINT, but '1.5' is not a whole number");
    assertThat(decoded.bad.get(2)).hasMessage("the field `items` is ARRAY, but '{}' is an object");
  }

  private static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }
}
