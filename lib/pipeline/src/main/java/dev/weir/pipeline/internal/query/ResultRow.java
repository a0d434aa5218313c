package dev.weir.pipeline.internal.query;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.Batch;
import dev.weir.columnar.internal.batch.Column;
import dev.weir.columnar.internal.expression.Expr;
import dev.weir.columnar.internal.format.JsonEncoder;
import dev.weir.columnar.internal.function.Expressions;
import dev.weir.columnar.internal.value.Bytes;
import dev.weir.pipeline.Row;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A copy of one row, which outlives the loan of its batch. */
final class ResultRow implements Row {
  private final DataType.Row columns;
  private final List<@Nullable Object> values;
  private final @Nullable String[] texts;
  private final String json;

  private ResultRow(Batch batch, int row, JsonEncoder encoder, Bytes scratch) {
    columns = batch.schema();
    values = Collections.unmodifiableList(batch.row(row));
    texts = new String[values.size()];
    for (int i = 0; i < texts.length; i++) {
      Object value = values.get(i);
      if (value != null && !printsItself(value)) {
        texts[i] = unquotedJson(batch.column(i), row, scratch);
      }
    }
    encoder.encode(batch, row, scratch.clear());
    json = scratch.toString();
  }

  static void forEach(Batch batch, Consumer<Row> action) {
    var encoder = new JsonEncoder(batch.schema());
    var scratch = new Bytes();
    for (int row = 0; row < batch.size(); row++) {
      action.accept(new ResultRow(batch, row, encoder, scratch));
    }
  }

  @Override
  public DataType.Row columns() {
    return columns;
  }

  @Override
  public List<@Nullable Object> values() {
    return values;
  }

  @Override
  public @Nullable Object get(int column) {
    return values.get(column);
  }

  @Override
  public @Nullable Object get(String column) {
    return get(((Expr.ColumnRef) Expressions.column(columns, column)).index());
  }

  @Override
  public @Nullable String text(int column) {
    Object value = values.get(column);
    return value != null && printsItself(value) ? value.toString() : texts[column];
  }

  @Override
  public String toJson() {
    return json;
  }

  @Override
  public String toString() {
    return json;
  }

  /** The commonest values, whose text need not be made until someone asks. */
  private static boolean printsItself(Object value) {
    return value instanceof String
        || value instanceof Long
        || value instanceof Integer
        || value instanceof Instant;
  }

  private static String unquotedJson(Column column, int row, Bytes scratch) {
    JsonEncoder.encodeValue(column, row, scratch.clear());
    String json = scratch.toString();
    return json.startsWith("\"") ? json.substring(1, json.length() - 1) : json;
  }
}
