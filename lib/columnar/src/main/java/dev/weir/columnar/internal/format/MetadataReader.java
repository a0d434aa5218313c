package dev.weir.columnar.internal.format;

import dev.weir.columnar.internal.batch.ByteBatch;
import dev.weir.columnar.internal.batch.BytesColumn;
import dev.weir.columnar.internal.batch.Column;
import dev.weir.columnar.internal.batch.FixedColumn;
import dev.weir.columnar.internal.batch.ListColumn;
import dev.weir.columnar.internal.batch.MetadataColumn;
import dev.weir.columnar.internal.batch.StructColumn;

/** Fills one metadata column. */
final class MetadataReader {
  private final MetadataColumn source;
  private final Column column;

  /** The next byte of the headers being read. */
  private int at;

  MetadataReader(MetadataColumn source, Column column) {
    this.source = source;
    this.column = column;
  }

  Column column() {
    return column;
  }

  /** Replaces the column's content with a value for each record that has a row. */
  void refill(ByteBatch records, int[] origins, int rows) {
    column.clear();
    byte[] data = records.data();
    for (int row = 0; row < rows; row++) {
      int record = origins[row];
      switch (source) {
        case KEY -> append(column, data, records.keyStart(record), records.keyLength(record));
        case VALUE -> append(column, data, records.valueStart(record), records.valueLength(record));
        case TIMESTAMP -> appendTimestamp(records.timestamp(record));
        case PARTITION -> ((FixedColumn) column).appendInt(records.partition());
        case OFFSET -> ((FixedColumn) column).appendLong(records.offset(record));
        case HEADERS ->
            appendHeaders(data, records.headersStart(record), records.headersLength(record));
      }
    }
  }

  private static void append(Column into, byte[] data, int start, int length) {
    if (length < 0) {
      into.appendNull();
    } else {
      ((BytesColumn) into).appendBytes(data, start, start + length);
    }
  }

  private void appendTimestamp(long epochMillis) {
    if (epochMillis == -1) {
      column.appendNull();
    } else {
      ((FixedColumn) column).appendLong(epochMillis);
    }
  }

  private void appendHeaders(byte[] data, int start, int length) {
    var map = (ListColumn) column;
    var entries = (StructColumn) map.elements();
    at = start;
    for (int left = length > 0 ? readVarint(data) : 0; left > 0; left--) {
      readSized(data, entries.field(0));
      readSized(data, entries.field(1));
      entries.endRow();
    }
    map.endRow();
  }

  private void readSized(byte[] data, Column into) {
    int length = readVarint(data);
    append(into, data, at, length);
    at += Math.max(0, length);
  }

  private int readVarint(byte[] data) {
    int zigzag = 0;
    int shift = 0;
    do {
      zigzag |= (data[at] & 0x7f) << shift;
      shift += 7;
    } while (data[at++] < 0);
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }
}
