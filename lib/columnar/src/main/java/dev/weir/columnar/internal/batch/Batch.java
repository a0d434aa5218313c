package dev.weir.columnar.internal.batch;

import dev.weir.columnar.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows as columns.
 *
 * <p>The one rule of ownership: a batch is a loan. Its columns belong to whoever made them, who
 * refills them for the next batch and closes them in the end. A receiver reads it during the call,
 * never changes it, and copies what it wants to keep.
 *
 * @param columns each with {@code size} rows
 * @param origins for each row, the index of its record in the {@link ByteBatch} being processed;
 *     null once rows no longer stand for single records
 */
@SuppressWarnings("ArrayRecordComponent") // Batches are never compared, and a list would box.
public record Batch(DataType.Row schema, List<Column> columns, int size, int @Nullable [] origins) {
  /** The rows that an operator gathers before it passes them on, so that they stay in the cache. */
  public static final int PREFERRED_SIZE = 4096;

  /** The origin of a row that stands for no single record. */
  public static final int NO_RECORD = -1;

  /** The fields of {@code rows}, as rows that stand for no single record. */
  public static Batch of(StructColumn rows) {
    return of(rows, null);
  }

  public static Batch of(StructColumn rows, int @Nullable [] origins) {
    return new Batch((DataType.Row) rows.type(), rows.children(), rows.size(), origins);
  }

  public Column column(int index) {
    return columns.get(index);
  }

  public int origin(int row) {
    return origins == null ? NO_RECORD : origins[row];
  }

  /** One row as Java objects. Not for hot paths. */
  public List<@Nullable Object> row(int row) {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (Column column : columns) {
      values.add(column.get(row));
    }
    return values;
  }
}
