package dev.weir.pipeline.internal.source;

import org.apache.kafka.common.TopicPartition;

/**
 * Offsets of one partition.
 *
 * @param end exclusive; {@link Long#MAX_VALUE} follows the partition for ever
 */
public record OffsetRange(TopicPartition partition, long start, long end) {
  public OffsetRange {
    if (start < 0 || end < start) {
      throw new IllegalArgumentException(
          "%d to %d is no range of offsets of %s".formatted(start, end, partition));
    }
  }

  public boolean isBounded() {
    return end != Long.MAX_VALUE;
  }
}
