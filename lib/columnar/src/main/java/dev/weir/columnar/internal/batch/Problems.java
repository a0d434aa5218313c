package dev.weir.columnar.internal.batch;

import dev.weir.columnar.internal.value.BadValueException;

/** Where decoders and operators report trouble with the data. The runner decides what follows. */
public interface Problems {
  /**
   * One record cannot be decoded, or an expression failed on its row. The row is left out.
   *
   * @param record its index in the {@link ByteBatch} being processed, or {@link Batch#NO_RECORD}
   * @return whether to go on with the rows after it. Those before it are passed on either way, so
   *     that the outcome does not depend on where batches end.
   */
  boolean badRecord(int record, BadValueException reason);

  /** Something is probably not what the user meant. Whole sentences, reported once per cause. */
  void warn(String message);
}
