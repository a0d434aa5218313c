package dev.weir.core.internal.groups;

import dev.weir.core.RecordCount;
import java.util.OptionalLong;

/**
 * Counts the records in a range of offsets. A short range is read through. Of a long one only the
 * beginning is read, and its other offsets are taken for records. For use by one thread.
 */
final class Tally {
  private static final long MOST_OFFSETS_READ = 1_000;
  private static final long MOST_BYTES_READ = 256 << 10;

  private final long from;
  private final long until;
  private final long readableUntil;
  private final Log.Compaction compaction;
  private long position;
  private long records;
  private long bytes;
  private long firstOffset;
  private OptionalLong firstTimestamp = OptionalLong.empty();
  private boolean denied;
  private boolean transactional;

  /** With {@code committedOnly}, what follows an open transaction cannot be read yet. */
  Tally(Log log, long from, long until, boolean committedOnly) {
    this.from = log.clamp(from);
    this.until = Math.max(this.from, log.clamp(until));
    this.readableUntil = committedOnly ? Math.min(this.until, log.stable()) : this.until;
    this.compaction = log.compaction();
    this.position = this.from;
  }

  long position() {
    return position;
  }

  boolean wantsMore() {
    return !denied
        && position < readableUntil
        && (records == 0 || (isShort() && bytes < MOST_BYTES_READ));
  }

  void add(long offset, long timestamp, int size) {
    if (offset < until) {
      if (records++ == 0) {
        firstOffset = offset;
        firstTimestamp = timestamp < 0 ? OptionalLong.empty() : OptionalLong.of(timestamp);
      }
      bytes += size;
    }
  }

  /** Every record before this offset has been added. */
  void reach(long offset) {
    position = Math.min(until, offset);
  }

  /** Whether nothing can be read until an open transaction ends. */
  boolean isHeldBack() {
    return records == 0 && position >= readableUntil && position < until;
  }

  void deny() {
    denied = true;
  }

  boolean isDenied() {
    return denied;
  }

  /** Whether the count is exact only if the unread part holds no transaction. */
  boolean trustsUnreadOffsets() {
    return position < until && count().exact();
  }

  void markTransactional() {
    transactional = true;
  }

  OptionalLong firstTimestamp() {
    return firstTimestamp;
  }

  RecordCount count() {
    if (position == until) {
      // Compaction may yet remove what was counted.
      return new RecordCount(records, compaction != Log.Compaction.ON);
    }
    boolean dense =
        records > 0
            && records == position - from
            && readableUntil == until
            && compaction == Log.Compaction.OFF
            && !transactional;
    // A long range's bound must not depend on how much one fetch happened to bring.
    long bound = records == 0 || isShort() ? records + until - position : until - firstOffset;
    return new RecordCount(bound, dense);
  }

  private boolean isShort() {
    return until - from <= MOST_OFFSETS_READ;
  }
}
