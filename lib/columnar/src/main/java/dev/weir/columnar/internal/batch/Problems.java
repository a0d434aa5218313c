package dev.weir.columnar.internal.batch;

import dev.weir.columnar.internal.value.BadValueException;

/** Where decoders and operators report trouble with the data. The runner decides what follows. */
public interface Problems {
  /**
   * One record cannot be decoded, or an expression failed on its row. If this returns, the row is
   * left out and the rest go on. It throws to stop the work.
   *
   * @param record its index in the {@link ByteBatch} being processed, or {@link Batch#NO_RECORD}
   */
  void badRecord(int record, BadValueException reason);

  /** Something is probably not what the user meant. Whole sentences, reported once per cause. */
  void warn(String message);
}
