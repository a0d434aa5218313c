package dev.weir.queue.internal.work;

/** How many jobs a pool holds, and through how many consumers. */
public record Sizing(int concurrency, int prefetch, int maxConsumers, double ratePerSecond) {
  /** While one batch is acknowledged and replaced, the others keep the threads busy. */
  private static final int BATCHES = 4;

  private static final int LARGEST_BATCH = 1_000;

  /** A fetch starts only while fewer jobs than this are held. */
  int capacity() {
    return concurrency + prefetch;
  }

  /** A fetch starts only while fewer jobs than this wait to start: a second's worth of the rate. */
  int mostUnstarted() {
    return (int) Math.min(capacity(), Math.ceil(ratePerSecond) + prefetch);
  }

  int batch() {
    return Math.min(LARGEST_BATCH, (mostUnstarted() + BATCHES - 1) / BATCHES);
  }

  /** The most lanes on one topic. */
  int mostLanes() {
    return Math.min(capacity(), maxConsumers);
  }

  /**
   * How many lanes on the main topic should be free of long jobs. With more members than
   * partitions, the broker gives each partition to at least two, so that one long job does not
   * block it.
   */
  int mainLanes(int partitions) {
    return Math.min(mostLanes(), Math.max(BATCHES, partitions) + 1);
  }

  int retryLanes() {
    return Math.min(mostLanes(), 2);
  }
}
