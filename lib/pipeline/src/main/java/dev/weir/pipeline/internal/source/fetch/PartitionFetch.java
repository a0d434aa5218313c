package dev.weir.pipeline.internal.source.fetch;

import dev.weir.pipeline.internal.source.Cursor;
import java.util.Optional;
import org.apache.kafka.common.requests.FetchRequest;

/** How far one range has been fetched, which is ahead of its cursor. */
final class PartitionFetch {
  private final Cursor cursor;
  private long offset;
  private int lastLeaderEpoch = -1;
  private boolean inFlight;
  private long retryAtNanos = System.nanoTime();

  PartitionFetch(Cursor cursor) {
    this.cursor = cursor;
    this.offset = cursor.position();
  }

  Cursor cursor() {
    return cursor;
  }

  long offset() {
    return offset;
  }

  boolean isComplete() {
    return offset >= cursor.end();
  }

  boolean isInFlight() {
    return inFlight;
  }

  boolean isDue(long nowNanos) {
    return !inFlight && nowNanos - retryAtNanos >= 0;
  }

  /**
   * Starts a fetch. A leader that is told the epoch of the last batch read answers whether its own
   * log still holds that batch.
   */
  FetchRequest.PartitionData start(
      int maxBytes, Optional<Integer> leaderEpoch, boolean checksDivergence) {
    inFlight = true;
    return new FetchRequest.PartitionData(
        cursor.topicId(),
        offset,
        FetchRequest.INVALID_LOG_START_OFFSET,
        maxBytes,
        leaderEpoch,
        checksDivergence && lastLeaderEpoch >= 0 ? Optional.of(lastLeaderEpoch) : Optional.empty());
  }

  void ended() {
    inFlight = false;
  }

  void advancePast(Chunk chunk) {
    offset = chunk.nextOffset();
    lastLeaderEpoch = chunk.lastLeaderEpoch();
  }

  void retryAfter(long delayNanos) {
    retryAtNanos = System.nanoTime() + delayNanos;
  }
}
