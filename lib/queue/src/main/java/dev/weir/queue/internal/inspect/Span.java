package dev.weir.queue.internal.inspect;

import org.apache.kafka.clients.admin.SharePartitionOffsetInfo;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The part of a partition that a share group has not finished.
 *
 * @param start the oldest unfinished offset, or a little before it: the broker's note of it trails
 * @param unfinished how many offsets are not finished. Not all are jobs, where there are
 *     transactions.
 */
record Span(TopicPartition partition, long start, long end, long unfinished) {
  static Span of(
      TopicPartition partition, long logStart, long end, @Nullable SharePartitionOffsetInfo at) {
    long start = Math.min(end, at == null ? logStart : Math.max(logStart, at.startOffset()));
    long lag = at == null ? Long.MAX_VALUE : at.lag().orElse(Long.MAX_VALUE);
    return new Span(partition, start, end, Math.max(0, Math.min(end - start, lag)));
  }

  /** Where the unfinished offsets would start if they were all at the end, as most are. */
  long tail() {
    return end - unfinished;
  }

  /** Whether the lock limit is reached, and mostly by finished records behind an unfinished one. */
  boolean looksStalled(int locks) {
    return end - start > locks && tail() - start >= locks / 2 && unfinished > 0;
  }
}
