package dev.weir.pipeline.internal.source.fetch;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** A movable view of one record batch in Kafka's message format 2. */
final class BatchHeader {
  static final int FORMAT = 2;

  /** The bytes up to the format's number, which all formats have in the same place. */
  static final int COMMON_BYTES = 17;

  static final int BYTES = 61;

  private static final int LENGTH = 8;
  private static final int LEADER_EPOCH = 12;
  private static final int MAGIC = 16;
  private static final int CRC = 17;
  private static final int ATTRIBUTES = 21;
  private static final int LAST_OFFSET_DELTA = 23;
  private static final int BASE_TIMESTAMP = 27;
  private static final int MAX_TIMESTAMP = 35;
  private static final int PRODUCER_ID = 43;
  private static final int RECORD_COUNT = 57;

  private static final int CODEC_BITS = 0x07;
  private static final int LOG_APPEND_TIME_BIT = 0x08;
  private static final int TRANSACTIONAL_BIT = 0x10;
  private static final int CONTROL_BIT = 0x20;

  private final ByteBuffer log;
  private final ByteBuffer window;
  private final CRC32C crc = new CRC32C();
  private int start;

  BatchHeader(ByteBuffer batches) {
    log = batches.slice();
    window = log.duplicate();
  }

  int start() {
    return start;
  }

  void moveTo(int position) {
    start = position;
  }

  /** The bytes from this batch's start to the end of what was fetched. */
  int available() {
    return log.limit() - start;
  }

  /** With the header. */
  long size() {
    return LEADER_EPOCH + (long) log.getInt(start + LENGTH);
  }

  long baseOffset() {
    return log.getLong(start);
  }

  /** Compaction keeps this as it was, even when it removes the last records. */
  long nextOffset() {
    return baseOffset() + log.getInt(start + LAST_OFFSET_DELTA) + 1;
  }

  int leaderEpoch() {
    return log.getInt(start + LEADER_EPOCH);
  }

  int format() {
    return log.get(start + MAGIC);
  }

  int codec() {
    return attributes() & CODEC_BITS;
  }

  boolean hasLogAppendTime() {
    return (attributes() & LOG_APPEND_TIME_BIT) != 0;
  }

  boolean isTransactional() {
    return (attributes() & TRANSACTIONAL_BIT) != 0;
  }

  boolean isControl() {
    return (attributes() & CONTROL_BIT) != 0;
  }

  long baseTimestamp() {
    return log.getLong(start + BASE_TIMESTAMP);
  }

  long maxTimestamp() {
    return log.getLong(start + MAX_TIMESTAMP);
  }

  long producerId() {
    return log.getLong(start + PRODUCER_ID);
  }

  int recordCount() {
    return log.getInt(start + RECORD_COUNT);
  }

  boolean checksumMatches() {
    crc.reset();
    crc.update(from(ATTRIBUTES));
    return (int) crc.getValue() == log.getInt(start + CRC);
  }

  /** The records as stored, perhaps compressed. Valid until the next call. */
  ByteBuffer records() {
    return from(BYTES);
  }

  private ByteBuffer from(int field) {
    return window.limit(start + (int) size()).position(start + field);
  }

  private int attributes() {
    return log.getShort(start + ATTRIBUTES);
  }
}
