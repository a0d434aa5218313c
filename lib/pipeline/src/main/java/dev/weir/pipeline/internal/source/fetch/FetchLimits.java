package dev.weir.pipeline.internal.source.fetch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import org.apache.kafka.clients.consumer.ConsumerConfig;

/**
 * How much a fetch asks for, and how long it waits. Memory depends on neither the number of
 * partitions nor, up to 128, the number of brokers. Only a record batch that is larger than a whole
 * fetch adds to it, since brokers send such a batch whole.
 */
record FetchLimits(
    int maxBytes, int partitionMaxBytes, int minBytes, int maxWaitMs, long retryDelayNanos) {
  /** One response is unpacked while the next arrives. */
  static final int RESPONSES_PER_BROKER = 2;

  private static final int BROKERS_AT_FULL_SIZE = 4;
  private static final int SMALLEST_SHARE_BYTES = 128 << 10;

  static FetchLimits of(ConsumerConfig config) {
    return new FetchLimits(
        config.getInt(ConsumerConfig.FETCH_MAX_BYTES_CONFIG),
        config.getInt(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG),
        config.getInt(ConsumerConfig.FETCH_MIN_BYTES_CONFIG),
        config.getInt(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG),
        MILLISECONDS.toNanos(config.getLong(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG)));
  }

  /** The size of one response, when this many brokers are read together. */
  int responseBytes(int brokers) {
    long share = (long) maxBytes * BROKERS_AT_FULL_SIZE / brokers;
    return (int) Math.min(maxBytes, Math.max(share, SMALLEST_SHARE_BYTES));
  }
}
