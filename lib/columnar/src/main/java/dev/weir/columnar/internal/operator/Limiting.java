package dev.weir.columnar.internal.operator;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.Batch;
import java.util.function.Consumer;

/** OFFSET and LIMIT. */
public final class Limiting implements Operator {
  private final OutputRows part;
  private long toSkip;
  private long toPass;

  public Limiting(DataType.Row schema, long offset, long count, OperatorContext context) {
    part = new OutputRows(schema, context.allocator());
    toSkip = offset;
    toPass = count;
  }

  @Override
  public void process(Batch input, Consumer<Batch> output) {
    int from = (int) Math.min(toSkip, input.size());
    int count = (int) Math.min(toPass, input.size() - from);
    toSkip -= from;
    toPass -= count;
    if (count == input.size()) {
      output.accept(input);
      return;
    }
    for (int row = from; row < from + count; row++) {
      part.copyRow(input, row, output);
    }
    part.flush(output);
  }

  @Override
  public boolean isSatisfied() {
    return toPass == 0;
  }

  @Override
  public void close() {
    part.close();
  }
}
