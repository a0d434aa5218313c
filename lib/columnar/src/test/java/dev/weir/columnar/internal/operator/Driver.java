package dev.weir.columnar.internal.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.ArrowMemory;
import dev.weir.columnar.internal.batch.Batch;
import dev.weir.columnar.internal.batch.Problems;
import dev.weir.columnar.internal.batch.StructColumn;
import dev.weir.columnar.internal.state.StateBudget;
import dev.weir.columnar.internal.value.BadValueException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;

/** Runs one operator over rows in batches, and fails if it leaks Arrow memory or state. */
public final class Driver implements Problems {
  public final List<List<Object>> rows = new ArrayList<>();
  public final List<Integer> origins = new ArrayList<>();
  public final Map<Integer, String> failures = new LinkedHashMap<>();
  public final List<String> warnings = new ArrayList<>();
  public final StateBudget budget;

  public Driver() {
    this(Long.MAX_VALUE);
  }

  public Driver(long stateBytes) {
    budget = new StateBudget(stateBytes);
  }

  public Driver run(
      DataType.Row schema,
      List<List<Object>> input,
      int batchSize,
      Function<OperatorContext, Operator> factory) {
    Consumer<Batch> output =
        batch -> {
          assertThat(batch.size()).isPositive();
          assertThat(batch.columns()).allMatch(column -> column.size() == batch.size());
          for (int row = 0; row < batch.size(); row++) {
            rows.add(batch.row(row));
            origins.add(batch.origin(row));
          }
        };
    try (BufferAllocator allocator = ArrowMemory.newAllocator();
        var columns = new StructColumn(schema, allocator);
        Operator operator = factory.apply(new OperatorContext(allocator, budget, this))) {
      for (int from = 0; from < input.size(); from += batchSize) {
        int to = Math.min(input.size(), from + batchSize);
        fill(columns, input.subList(from, to));
        operator.process(Batch.of(columns, IntStream.range(from, to).toArray()), output);
      }
      operator.finish(output);
    }
    assertThat(budget.usedBytes()).isZero();
    return this;
  }

  public static void fill(StructColumn columns, List<List<Object>> rows) {
    columns.clear();
    for (List<Object> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        columns.field(i).append(row.get(i));
      }
      columns.endRow();
    }
  }

  @Override
  public boolean badRecord(int record, BadValueException reason) {
    failures.put(record, reason.getMessage());
    return true;
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }
}
