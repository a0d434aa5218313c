package dev.weir.pipeline.internal.source.fetch;

import dev.weir.core.WeirException;
import dev.weir.pipeline.internal.source.Cursor;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import org.apache.kafka.common.message.FetchResponseData.AbortedTransaction;
import org.jspecify.annotations.Nullable;

/**
 * What one fetch gave for one partition: a run of whole, checked record batches. It is checked when
 * it arrives, so that the next fetch can leave before any of it is unpacked.
 */
final class Chunk {
  private final Cursor cursor;
  private final BatchHeader batch;
  private final PriorityQueue<AbortedTransaction> abortedAhead =
      new PriorityQueue<>(Comparator.comparingLong(AbortedTransaction::firstOffset));
  private final Set<Long> abortingProducers = new HashSet<>();
  private int checkedBytes;
  private long nextOffset;
  private int lastLeaderEpoch = -1;
  private @Nullable WeirException defect;

  Chunk(Cursor cursor, long fetchOffset, ByteBuffer batches, List<AbortedTransaction> aborted) {
    this.cursor = cursor;
    this.batch = new BatchHeader(batches);
    this.nextOffset = fetchOffset;
    abortedAhead.addAll(aborted);
    try {
      check();
    } catch (WeirException e) {
      defect = e;
    }
    batch.moveTo(0);
  }

  Cursor cursor() {
    return cursor;
  }

  /** Where the next fetch starts. */
  long nextOffset() {
    return nextOffset;
  }

  /** Of the last batch, or -1. */
  int lastLeaderEpoch() {
    return lastLeaderEpoch;
  }

  /** What is wrong with the batch after the good ones, if anything. */
  @Nullable WeirException defect() {
    return defect;
  }

  /**
   * The next batch that has committed records, or null at the end. It stays until {@link #skip}.
   */
  @Nullable BatchHeader peek() {
    for (; batch.start() < checkedBytes; skip()) {
      if (!isAborted() && !batch.isControl() && batch.recordCount() > 0) {
        return batch;
      }
    }
    return null;
  }

  void skip() {
    batch.moveTo(batch.start() + (int) batch.size());
  }

  private boolean isAborted() {
    if (!batch.isTransactional()) {
      return false;
    }
    while (!abortedAhead.isEmpty() && abortedAhead.element().firstOffset() < batch.nextOffset()) {
      abortingProducers.add(abortedAhead.remove().producerId());
    }
    if (abortingProducers.isEmpty()) {
      return false;
    }
    // A producer has one transaction at a time, so its next marker ends the aborted one.
    return batch.isControl()
        ? abortingProducers.remove(batch.producerId())
        : abortingProducers.contains(batch.producerId());
  }

  /** A broker cuts its answer at a count of bytes, so the last batch is often incomplete. */
  private void check() {
    while (nextOffset < cursor.end() && batch.available() >= BatchHeader.COMMON_BYTES) {
      checkFraming();
      if (batch.size() > batch.available()) {
        return;
      }
      if (!batch.checksumMatches()) {
        throw corrupt("its checksum does not match");
      }
      // The checksum does not cover the base offset.
      if (batch.nextOffset() <= nextOffset
          || (checkedBytes > 0 && batch.baseOffset() < nextOffset)) {
        throw corrupt("its offsets go backwards");
      }
      nextOffset = batch.nextOffset();
      lastLeaderEpoch = batch.leaderEpoch();
      skip();
      checkedBytes = batch.start();
    }
  }

  private void checkFraming() {
    int format = batch.format();
    if (format == 0 || format == 1) {
      throw BadBatches.oldFormat(cursor, nextOffset, format);
    }
    if (format != BatchHeader.FORMAT) {
      throw corrupt("it names the unknown message format " + format);
    }
    if (batch.size() < BatchHeader.BYTES) {
      throw corrupt("it is shorter than a header");
    }
  }

  private WeirException corrupt(String why) {
    return BadBatches.corrupt(cursor, nextOffset, why);
  }
}
