package dev.weir.columnar.internal.operator;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.Batch;
import dev.weir.columnar.internal.batch.StructColumn;
import dev.weir.columnar.internal.state.StateMemory;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * ORDER BY. Equal rows keep the order they came in. Where only the first rows are wanted, it drops
 * the rest as it goes, so that its memory follows that number and not the input.
 */
public final class Sorting implements Operator {
  public static final long ALL_ROWS = Long.MAX_VALUE;

  private static final int SORTING_BYTES_PER_ROW = 2 * Integer.BYTES;
  private static final int LEAST_ROWS_DROPPED = 256;

  private final RowOrder order;
  private final long wanted;
  private final StateMemory memory;
  private final OutputRows results;
  private StructColumn rows;
  private StructColumn spare;

  /** The first {@link #wanted} of {@link #rows}, in order, once that many have been seen. */
  private @Nullable Batch best;

  public Sorting(DataType.Row schema, List<SortKey> keys, long wanted, OperatorContext context) {
    this.order = new RowOrder(schema, keys);
    this.wanted = wanted;
    List<String> names = keys.stream().map(key -> schema.names().get(key.column())).toList();
    memory = context.budget().open("ORDER BY " + String.join(", ", names));
    results = new OutputRows(schema, context.allocator());
    rows = new StructColumn(schema, context.allocator());
    spare = new StructColumn(schema, context.allocator());
  }

  @Override
  public void process(Batch input, Consumer<Batch> output) {
    for (int row = 0; row < input.size() && wanted > 0; row++) {
      if (best == null || order.compare(input, row, best, best.size() - 1) < 0) {
        rows.appendRow(input, row);
        if (rows.size() - wanted >= Math.max(wanted, LEAST_ROWS_DROPPED)) {
          dropUnwanted();
        }
      }
    }
    long held =
        rows.allocatedBytes() + spare.allocatedBytes() + (long) rows.size() * SORTING_BYTES_PER_ROW;
    memory.reserve(held - memory.bytes());
  }

  @Override
  public void finish(Consumer<Batch> output) {
    Batch all = Batch.of(rows);
    int[] sorted = order.sort(all);
    for (int i = 0; i < Math.min(sorted.length, wanted); i++) {
      results.copyRow(all, sorted[i], output);
    }
    results.flush(output);
  }

  private void dropUnwanted() {
    StructColumn all = rows;
    rows = spare;
    rows.appendRows(all, order.sort(Batch.of(all)), 0, (int) wanted);
    best = Batch.of(rows);
    spare = all;
    spare.clear();
  }

  @Override
  public void close() {
    results.close();
    rows.close();
    spare.close();
    memory.close();
  }
}
