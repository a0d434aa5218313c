package dev.weir.columnar.internal.operator;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.aggregate.AggregateCall;
import dev.weir.columnar.internal.aggregate.Groups;
import dev.weir.columnar.internal.batch.Batch;
import dev.weir.columnar.internal.batch.FixedColumn;
import dev.weir.columnar.internal.state.LongIds;
import dev.weir.columnar.internal.state.StateMemory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * GROUP BY whose first key is the start of a window, and never null. Each window has a table of its
 * own. Rows come roughly in time order, so the table in use stays in the cache, and its key is
 * shorter by a column. At the end it gives the windows in order.
 */
public final class WindowAggregation implements Operator {
  private final int startColumn;
  private final StateMemory memory;
  private final Supplier<Groups> newWindow;
  private final LongIds windowIds;
  private final List<Groups> windows = new ArrayList<>();
  private final OutputRows results;
  private int[] groupOfRow = {};

  public WindowAggregation(
      DataType.Row input, List<Integer> keys, List<AggregateCall> calls, OperatorContext context) {
    startColumn = keys.get(0);
    memory = context.budget().open(Aggregation.describe(input, keys));
    newWindow = Groups.factory(input, keys.subList(1, keys.size()), calls, memory);
    windowIds = new LongIds(memory);
    results = new OutputRows(Aggregation.schemaOf(input, keys, calls), context.allocator());
  }

  @Override
  public void process(Batch input, Consumer<Batch> output) {
    if (groupOfRow.length < input.size()) {
      groupOfRow = new int[2 * input.size()];
    }
    var starts = (FixedColumn) input.column(startColumn);
    int from = 0;
    while (from < input.size()) {
      long start = starts.getLong(from);
      int to = from + 1;
      while (to < input.size() && starts.getLong(to) == start) {
        to++;
      }
      window(start).add(input, from, to, groupOfRow);
      from = to;
    }
  }

  @Override
  public void finish(Consumer<Batch> output) {
    long[] starts = new long[windows.size()];
    Arrays.setAll(starts, windowIds::key);
    Arrays.sort(starts);
    for (long start : starts) {
      Groups window = window(start);
      for (int group = 0; group < window.size(); group++) {
        ((FixedColumn) results.fields().field(0)).appendLong(start);
        window.append(group, results.fields(), 1);
        results.endRow(output);
      }
    }
    results.flush(output);
  }

  private Groups window(long start) {
    int id = windowIds.idOf(start);
    if (id == windows.size()) {
      windows.add(newWindow.get());
    }
    return windows.get(id);
  }

  @Override
  public void close() {
    results.close();
    memory.close();
  }
}
