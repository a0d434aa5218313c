package dev.weir.columnar.internal.aggregate;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.aggregate.AggregateCall.Function;
import dev.weir.columnar.internal.batch.Batch;
import dev.weir.columnar.internal.batch.Column;
import dev.weir.columnar.internal.state.StateMemory;
import dev.weir.columnar.internal.state.Word;
import java.util.function.Supplier;

/** The running value of one aggregate function for every group, in arrays indexed by group. */
interface Accumulator {

  static Supplier<Accumulator> factory(AggregateCall call, DataType.Row input, StateMemory memory) {
    if (!call.readsColumn()) {
      return () -> new Count(AggregateCall.ROWS, memory);
    }
    DataType type = input.fields().get(call.column()).type();
    Supplier<Accumulator> plain = plainFactory(call, type, call.type(input), memory);
    boolean repeatsMatter = call.function() != Function.MIN && call.function() != Function.MAX;
    return call.distinct() && repeatsMatter
        ? Distinct.factory(call.column(), type, plain, memory)
        : plain;
  }

  private static Supplier<Accumulator> plainFactory(
      AggregateCall call, DataType type, DataType result, StateMemory memory) {
    int column = call.column();
    boolean highest = call.function() == Function.MAX;
    Word word = Word.of(type);
    return switch (call.function()) {
      case COUNT -> () -> new Count(column, memory);
      case SUM, AVG ->
          word == Word.FLOAT || word == Word.DOUBLE
              ? () -> new DoubleSum(call, memory)
              : ExactSum.factory(call, type, result, memory);
      case MIN, MAX ->
          word != null
              ? () -> new WordExtreme(column, word, highest, memory)
              : BytesExtreme.factory(column, highest, memory);
    };
  }

  /** Makes room for this many groups. It comes before any other call that names them. */
  void ensureGroups(int count);

  /** Adds each row of the range to the group {@code groups[row]}. */
  void add(Batch batch, int from, int to, int[] groups);

  void appendResult(int group, Column out);
}
