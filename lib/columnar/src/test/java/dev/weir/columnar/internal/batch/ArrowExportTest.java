package dev.weir.columnar.internal.batch;

import static dev.weir.columnar.DataType.field;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.operator.Driver;
import dev.weir.columnar.internal.operator.Samples;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.util.Text;
import org.apache.arrow.vector.validate.ValidateVectorBufferVisitor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Arrow's own classes are the judge of whether columns follow its layout. */
class ArrowExportTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 64, 65, 1000})
  void arrowReadsWhatWasAppended(int count) {
    var random = new Random(count);
    List<List<Object>> rows = Samples.rows(random, count);
    try (BufferAllocator allocator = ArrowMemory.newAllocator();
        var columns = new StructColumn(Samples.SCHEMA, allocator)) {
      Driver.fill(columns, Samples.rows(random, count / 2));
      Driver.fill(columns, rows);

      try (VectorSchemaRoot vectors = ArrowExport.view(Batch.of(columns), allocator)) {
        validateBuffers(vectors);
        assertThat(vectors.getRowCount()).isEqualTo(count);
        for (int row = 0; row < count; row++) {
          for (int column = 0; column < Samples.FIRST_NESTED; column++) {
            assertThat(vectors.getVector(column).getObject(row))
                .isEqualTo(asArrowGivesIt(rows.get(row).get(column)));
          }
          assertThat(vectors.getVector("list").getObject(row))
              .isEqualTo(rows.get(row).get(Samples.FIRST_NESTED + 1));
        }
      }
    }
  }

  @Test
  void arrowReadsMapsAndRows() {
    var schema =
        DataType.row(
            field("map", new DataType.MapOf(DataType.STRING, DataType.INT)),
            field("row", DataType.row(field("a", DataType.INT))));
    try (BufferAllocator allocator = ArrowMemory.newAllocator();
        var columns = new StructColumn(schema, allocator)) {
      Driver.fill(
          columns, List.of(Arrays.asList(null, null), List.of(Map.of("k", 1), Map.of("a", 2))));

      try (VectorSchemaRoot vectors = ArrowExport.view(Batch.of(columns), allocator)) {
        validateBuffers(vectors);
        assertThat(vectors.contentToTSVString())
            .isEqualTo("map\trow\nnull\tnull\n[{\"key\":\"k\",\"value\":1}]\t{\"a\":2}\n");
      }
    }
  }

  /**
   * Not validateFull, which in Arrow 19 refuses every map and a decimal that uses all its digits.
   */
  private static void validateBuffers(VectorSchemaRoot vectors) {
    vectors
        .getFieldVectors()
        .forEach(vector -> vector.accept(new ValidateVectorBufferVisitor(), null));
  }

  private static Object asArrowGivesIt(Object value) {
    if (value instanceof String text) {
      return new Text(text);
    } else if (value instanceof LocalDate date) {
      return (int) date.toEpochDay();
    } else if (value instanceof LocalTime time) {
      return time.toNanoOfDay();
    }
    return value instanceof Instant instant ? (Object) instant.toEpochMilli() : value;
  }
}
