package dev.weir.columnar.internal.operator;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.Batch;
import dev.weir.columnar.internal.batch.Column;
import dev.weir.columnar.internal.batch.Problems;
import dev.weir.columnar.internal.expression.ExprPrinter;
import dev.weir.columnar.internal.state.Word;
import dev.weir.columnar.internal.value.Ticks;
import java.time.Instant;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes every row on, and warns of what makes windows surprising: missing times, and seconds. */
public final class EventTimeCheck implements Operator {
  private final int column;
  private final String name;
  private final Problems problems;
  private long rowsWithoutTime;

  /** How to read the column while it could still be in seconds. */
  private @Nullable Word epochNumber;

  public EventTimeCheck(DataType.Row input, int column, OperatorContext context) {
    DataType.Field time = input.fields().get(column);
    this.column = column;
    this.name = ExprPrinter.name(time.name());
    this.problems = context.problems();
    boolean isNumber = time.type().equals(DataType.BIGINT) || time.type().equals(DataType.INT);
    this.epochNumber = isNumber ? Word.of(time.type()) : null;
  }

  @Override
  public void process(Batch input, Consumer<Batch> output) {
    Column times = input.column(column);
    rowsWithoutTime += times.nullCount();
    for (int row = 0; epochNumber != null && row < input.size(); row++) {
      long time = epochNumber.read(times, row);
      if (Ticks.looksLikeSeconds(time)) {
        problems.warn(
            "The event time %d in %s looks like seconds, but is read as milliseconds: %s. If it is seconds, window on TO_TIMESTAMP_LTZ(%s, 0), or declare it as a TIMESTAMP in a table WITH ('json.epoch-unit' = 'seconds')."
                .formatted(time, name, Instant.ofEpochMilli(time), name));
        epochNumber = null;
      }
    }
    output.accept(input);
  }

  @Override
  public void finish(Consumer<Batch> output) {
    if (rowsWithoutTime > 0) {
      problems.warn(
          rowsWithoutTime == 1
              ? "1 row has no time in " + name + ", so it is in no window."
              : "%,d rows have no time in %s, so they are in no window."
                  .formatted(rowsWithoutTime, name));
    }
  }

  @Override
  public void close() {}
}
