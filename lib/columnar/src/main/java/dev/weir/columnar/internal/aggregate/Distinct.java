package dev.weir.columnar.internal.aggregate;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.batch.Batch;
import dev.weir.columnar.internal.batch.Column;
import dev.weir.columnar.internal.state.BytesIds;
import dev.weir.columnar.internal.state.KeyCodec;
import dev.weir.columnar.internal.state.StateMemory;
import dev.weir.columnar.internal.value.Bytes;
import java.util.function.Supplier;

/** Passes a value on only the first time that its group sees it. One table serves all groups. */
final class Distinct implements Accumulator {
  private final int column;
  private final KeyCodec codec;
  private final Bytes pair;
  private final BytesIds seen;
  private final Accumulator inner;

  private Distinct(int column, KeyCodec codec, Bytes scratch, BytesIds seen, Accumulator inner) {
    this.column = column;
    this.codec = codec;
    this.pair = scratch;
    this.seen = seen;
    this.inner = inner;
  }

  static Supplier<Accumulator> factory(
      int column, DataType type, Supplier<Accumulator> inner, StateMemory memory) {
    var codec = new KeyCodec(type);
    var scratch = new Bytes();
    return () -> new Distinct(column, codec, scratch, new BytesIds(memory), inner.get());
  }

  @Override
  public void ensureGroups(int count) {
    inner.ensureGroups(count);
  }

  @Override
  public void add(Batch batch, int from, int to, int[] groups) {
    Column values = batch.column(column);
    for (int row = from; row < to; row++) {
      pair.clear().appendRawInt(groups[row]);
      codec.write(values, row, pair);
      int nextId = seen.size();
      if (seen.idOf(pair) == nextId) {
        inner.add(batch, row, row + 1, groups);
      }
    }
  }

  @Override
  public void appendResult(int group, Column out) {
    inner.appendResult(group, out);
  }
}
