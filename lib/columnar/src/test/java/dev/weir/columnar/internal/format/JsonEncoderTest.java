package dev.weir.columnar.internal.format;

import static dev.weir.columnar.DataType.INT;
import static dev.weir.columnar.DataType.field;
import static dev.weir.columnar.DataType.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.ArrowMemory;
import dev.weir.columnar.internal.batch.Batch;
import dev.weir.columnar.internal.batch.BytesColumn;
import dev.weir.columnar.internal.batch.Column;
import dev.weir.columnar.internal.batch.StructColumn;
import dev.weir.columnar.internal.value.Bytes;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonEncoderTest {
  @Test
  void spellsValues() {
    assertThat(encode(DataType.BIGINT, 9007199254740993L)).isEqualTo("9007199254740993");
    assertThat(encode(DataType.decimal(5, 2), new BigDecimal("-0.10"))).isEqualTo("-0.10");
    assertThat(encode(DataType.DOUBLE, Double.NaN)).isEqualTo("\"NaN\"");
    assertThat(encode(DataType.FLOAT, Float.NEGATIVE_INFINITY)).isEqualTo("\"-Infinity\"");
    assertThat(encode(DataType.BYTES, new byte[] {0, -1})).isEqualTo("\"AP8=\"");
    assertThat(encode(DataType.TIMESTAMP, Instant.EPOCH)).isEqualTo("\"1970-01-01T00:00:00Z\"");
    assertThat(encode(new DataType.MapOf(INT, INT), Map.of(1, 2))).isEqualTo("{\"1\":2}");
    assertThat(encode(DataType.STRING, "\"\\/\n\033\177\u009bé😀"))
        .isEqualTo("\"\\\"\\\\/\\n\\u001b\\u007f\\u009bé😀\"");
  }

  @Test
  void replacesInvalidUtf8() {
    try (var allocator = ArrowMemory.newAllocator();
        var column = (BytesColumn) Column.of(DataType.STRING, allocator)) {
      column.appendBytes(new byte[] {'a', (byte) 0xc0, (byte) 0xa2, 'b', (byte) 0xe2}, 0, 5);
      var json = new Bytes();
      JsonEncoder.encodeValue(column, 0, json);
      assertThat(json.toArray()).isEqualTo("\"a\ufffd\ufffdb\ufffd\"".getBytes(UTF_8));
    }
  }

  @Test
  void restoresEscapedNamesUnlessTheyWouldCollide() {
    var columns =
        row(
            field("___offset", INT),
            field("__key", INT),
            field("___key", INT),
            field("____key", INT));

    assertThat(encodeRows(columns, List.of(List.of(1, 2, 3, 4))))
        .containsExactly("{\"__offset\":1,\"__key\":2,\"___key\":3,\"____key\":4}");
  }

  @Test
  void roundTrips() {
    for (int seed = 0; seed < 200; seed++) {
      var random = new RandomJson(seed, RandomJson.ALL_SCALARS);
      DataType.Row columns = random.rowType(2);
      Decoded first =
          Decoded.of(
              Decoded.DECLARED,
              columns,
              Stream.generate(() -> random.record(columns, 0)).limit(20).toList());

      String[] encoded = encodeRows(columns, first.rows.values());
      Decoded second = Decoded.of(Decoded.DECLARED, columns, encoded);

      assertThat(first.bad).isEmpty();
      assertThat(String.join("", encoded)).doesNotContainPattern("\\p{Cc}");
      assertThat(comparable(second.rows)).as("seed %d", seed).isEqualTo(comparable(first.rows));
    }
  }

  private static Object comparable(Object value) {
    if (value instanceof Map<?, ?> map) {
      return comparable(List.of(new ArrayList<>(map.keySet()), new ArrayList<>(map.values())));
    }
    if (value instanceof List<?> list) {
      return list.stream().map(JsonEncoderTest::comparable).toList();
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
  }

  private static String encode(DataType type, Object value) {
    String json = encodeRows(row(field("", type)), List.of(List.of(value)))[0];
    return json.substring("{\"\":".length(), json.length() - 1);
  }

  private static String[] encodeRows(DataType.Row columns, Collection<List<Object>> values) {
    try (var allocator = ArrowMemory.newAllocator();
        var rows = new StructColumn(columns, allocator)) {
      var encoder = new JsonEncoder(columns);
      List<String> encoded = new ArrayList<>();
      for (List<Object> row : values) {
        for (int i = 0; i < row.size(); i++) {
          rows.field(i).append(row.get(i));
        }
        rows.endRow();
        var json = new Bytes();
        encoder.encode(Batch.of(rows), rows.size() - 1, json);
        encoded.add(json.toString());
      }
      return encoded.toArray(String[]::new);
    }
  }
}
