package dev.weir.queue.internal.work;

import dev.weir.queue.internal.format.DelayLevels;
import dev.weir.queue.internal.format.Tally;

/** Decides what follows each outcome. Time and chance, a number from 0 to 1, are passed in. */
public record RetryPolicy(int attempts, long firstBackoffMillis, long longestBackoffMillis) {
  private static final double JITTER = 1.25;
  private static final long LEAST_CRASH_SPREAD_MILLIS = 1_000;

  Next next(Outcome outcome, Tally before, long nowMillis, double chance) {
    int used = before.attempts() + 1;
    if (outcome instanceof Outcome.Postponed postponed) {
      return new Next.Again(before, postponed.dueMillis());
    }
    if (outcome instanceof Outcome.Rejected rejected) {
      return new Next.Dead(used, rejected.error());
    }
    if (outcome instanceof Outcome.Failed failed) {
      return retry(new Tally(used, 0), nowMillis + backoffMillis(used, chance), failed.error());
    }
    if (outcome instanceof Outcome.Released released) {
      return retry(
          new Tally(used, 0),
          DelayLevels.dueAfter(nowMillis, released.delay()),
          "The handler released the job on its last attempt.");
    }
    if (outcome instanceof Outcome.Orphaned) {
      // All that one worker held comes back at once. A wide spread parts them.
      long spreadMillis = Math.max(LEAST_CRASH_SPREAD_MILLIS, backoffMillis(used, 0));
      return retry(
          new Tally(used, before.crashes() + 1),
          nowMillis + (long) (spreadMillis * (0.5 + chance)),
          "The worker that held the job died or lost its connection.");
    }
    return new Next.Done();
  }

  /**
   * The wait after this many failures. Jitter never takes it below the first or past the longest.
   */
  long backoffMillis(int failures, double chance) {
    double doubled = Math.scalb((double) firstBackoffMillis, failures - 1);
    double least =
        Math.max((double) firstBackoffMillis, Math.min(doubled, longestBackoffMillis / JITTER));
    double most = Math.min((double) longestBackoffMillis, least * JITTER);
    return (long) (least + chance * (most - least));
  }

  /**
   * Whether the job may be what kills its workers. Such jobs run one at a time, so that the guilty
   * one cannot use up the attempts of the others.
   */
  boolean isSuspect(Tally tally) {
    return tally.crashes() >= 2 || (tally.crashes() == 1 && tally.attempts() + 1 >= attempts);
  }

  private Next retry(Tally tally, long dueMillis, String error) {
    return tally.attempts() >= attempts
        ? new Next.Dead(tally.attempts(), error)
        : new Next.Again(tally, dueMillis);
  }
}
