package dev.weir.columnar.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.columnar.DataType;
import dev.weir.core.WeirException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonSchemaInferenceTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          null                            | null                   | STRING
          null                            | 9007199254740993       | BIGINT
          1                               | 1.5                    | DOUBLE
          9007199254740992                | 1e3                    | DOUBLE
          9007199254740993                | 1.25                   | DECIMAL(38, 2)
          9007199254740993                | 1e-30                  | STRING
          -9223372036854775808            | 1                      | BIGINT
          9223372036854775808             | 1                      | DECIMAL(38, 0)
          1e999                           | 1                      | STRING
          true                            | null                   | BOOLEAN
          true                            | 1                      | STRING
          "1"                             | 1                      | STRING
          {"a":1}                         | 1                      | STRING
          {"a":1}                         | [1]                    | STRING
          {}                              | {}                     | STRING
          {}                              | {"a":1,"A":true}       | ROW<`a` BIGINT, `A` BOOLEAN>
          []                              | [[1],[null,1.5]]       | ARRAY<ARRAY<DOUBLE>>
          "2026-03-04"                    | "2026/3/4"             | DATE
          "2026-03-04"                    | "2001.01.01 00:47"     | TIMESTAMP(6)
          "2026-03-04T00:00:00.1234567Z"  | "2026-03-04"           | TIMESTAMP(9)
          "2026-03-04T00:00:00.1234567Z"  | "9999-12-31"           | STRING
          "2026-03-04"                    | "2026-02-30"           | STRING
          "2024.1.5"                      | "2024.10.15"           | STRING
          "4711-2-3"                      | "2026-03-04"           | STRING
          "2024-1"                        | "2024-12"              | STRING
          "03/04/2026"                    | null                   | STRING
          """)
  void widensInEitherOrder(String one, String other, String type) {
    String first = "{\"x\":" + one + "}";
    String second = "{\"x\":" + other + "}";
    DataType.Row schema = infer(first, second).schema();

    assertThat(schema).hasToString("ROW<`x` " + type + ">");
    assertThat(infer(second, first).schema()).isEqualTo(schema);
    assertThat(Decoded.of(Decoded.INFERRED, schema, first, second).bad).isEmpty();
  }

  @Test
  void takesOnlyObjectsAndKeepsTheirOrder() {
    JsonSchemaInference inference =
        infer("{\"b\":1}", "", "null", "[1]", "{\"broken\":1", "{\"__key\":1,\"a\":1,\"b\":1}");

    assertThat(inference.schema().names()).containsExactly("b", "___key", "a");
    assertThat(inference.objects()).isEqualTo(2);
  }

  @Test
  void aFieldThatWasOnlyNullTakesItsTypeFromItsFirstValue() {
    String later = "{\"a\":{\"b\":[1]}}";
    JsonSchemaInference early = infer("{\"a\":{\"b\":[null]}}");
    JsonSchemaInference widened = infer("{\"a\":{\"b\":[null]}}", later);

    assertThat(Decoded.of(early.format(), early.schema(), later).bad).hasSize(1);
    assertThat(Decoded.of(widened.format(), widened.schema(), later).bad).isEmpty();
    assertThat(widened.schema()).hasToString("ROW<`a` ROW<`b` ARRAY<BIGINT>>>");
  }

  @Test
  void makesAMapOfAnObjectWithManyKeys() {
    String[] records =
        IntStream.range(0, 20_000)
            .mapToObj(i -> "{\"m\":{\"k%d\":{\"n\":%s}}}".formatted(i, i == 7 ? "1.5" : "1"))
            .toArray(String[]::new);

    assertThat(infer(records).schema()).hasToString("ROW<`m` MAP<STRING, ROW<`n` DOUBLE>>>");
  }

  @Test
  void boundsTheNestedFieldsAndTheDepth() {
    String wide = object(100, i -> object(200, j -> "1"));
    DataType.Row schema = infer(wide).schema();

    assertThat(schema.fields().get(49).type().kind()).isEqualTo(DataType.Kind.ROW);
    assertThat(schema.fields().get(50).type()).hasToString("MAP<STRING, BIGINT>");
    assertThat(infer("{\"a\":" + "[".repeat(900) + "]".repeat(900) + "}").schema())
        .hasToString("ROW<`a` " + "ARRAY<".repeat(16) + "STRING" + ">".repeat(17));
  }

  @Test
  void refusesTooManyColumns() {
    assertThat(infer(object(1000, i -> "1")).schema().fields()).hasSize(1000);
    assertThatThrownBy(() -> infer(object(1001, i -> "1")))
        .isInstanceOf(WeirException.class)
        .hasMessageContainingAll("1000", "CREATE TABLE");
  }

  @Test
  void everyMisfitWidensTheSchemaUntilAllRecordsFit() {
    int misfits = 0;
    for (int seed = 0; seed < 200; seed++) {
      var random = new RandomJson(seed, RandomJson.ALL_SCALARS);
      DataType.Row type = random.rowType(2);
      List<byte[]> records =
          Stream.generate(() -> random.damage(random.record(type, 40))).limit(30).toList();
      var inference = new JsonSchemaInference();
      for (int i = 0; i < records.size(); i++) {
        misfits += misfits(inference, records.subList(i, i + 1));
        inference.add(records.get(i), 0, records.get(i).length);
        assertThat(misfits(inference, records.subList(0, i + 1))).as("seed %d", seed).isZero();
      }
    }
    assertThat(misfits).isGreaterThan(300);
  }

  @Test
  void aMapHoldsWhateverItsKeysHeld() {
    for (int seed = 0; seed < 50; seed++) {
      var random = new RandomJson(seed, RandomJson.ALL_SCALARS);
      DataType.Row type = random.rowType(2);
      String json = "{\"m\":" + object(210, i -> new String(random.record(type, 500), UTF_8)) + "}";
      DataType.Row schema = infer(json).schema();

      assertThat(schema.fields().get(0).type().kind()).isEqualTo(DataType.Kind.MAP);
      assertThat(Decoded.of(Decoded.INFERRED, schema, json).bad).as("seed %d", seed).isEmpty();
    }
  }

  private static int misfits(JsonSchemaInference inference, List<byte[]> records) {
    return (int)
        Decoded.of(Decoded.INFERRED, inference.schema(), records).bad.values().stream()
            .filter(MisfitException.class::isInstance)
            .count();
  }

  private static String object(int keys, IntFunction<String> value) {
    return IntStream.range(0, keys)
        .mapToObj(i -> "\"k" + i + "\":" + value.apply(i))
        .collect(joining(",", "{", "}"));
  }

  private static JsonSchemaInference infer(String... records) {
    var inference = new JsonSchemaInference();
    for (String record : records) {
      byte[] json = record.getBytes(UTF_8);
      inference.add(json, 0, json.length);
    }
    return inference;
  }
}
