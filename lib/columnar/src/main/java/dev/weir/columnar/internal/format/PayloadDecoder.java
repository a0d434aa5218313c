package dev.weir.columnar.internal.format;

import dev.weir.columnar.internal.value.BadValueException;

/** What each format supplies: it turns one record's value into one row of the payload columns. */
interface PayloadDecoder {
  /**
   * Appends the row. The value is no tombstone, and is within the size limit.
   *
   * @throws BadValueException for a bad record. The caller drops whatever was appended for it.
   */
  void decode(byte[] data, int from, int to);
}
