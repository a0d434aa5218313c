package dev.weir.queue.internal.format;

/**
 * A job's failures so far.
 *
 * @param attempts the attempts that are used up
 * @param crashes how many of the latest ones in a row ended with the loss of their worker
 */
public record Tally(int attempts, int crashes) {
  public static final Tally NONE = new Tally(0, 0);
}
