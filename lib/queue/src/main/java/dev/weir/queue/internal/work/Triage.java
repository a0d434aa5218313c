package dev.weir.queue.internal.work;

import dev.weir.queue.internal.format.StoredJob;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Decides which delivered jobs must not run now. Any thread may call it. */
final class Triage {
  private static final long LEAST_SUSPECT_DELAY_MILLIS = 1_000;
  private static final long MOST_SUSPECT_DELAY_MILLIS = 3_000;

  private final RetryPolicy policy;
  private @Nullable Delivery suspect;

  Triage(RetryPolicy policy) {
    this.policy = policy;
  }

  /** What becomes of the job in place of an attempt, or null if it may run. */
  @Nullable Outcome divert(Delivery delivery, long nowMillis) {
    StoredJob job = delivery.job();
    String defect = job.defect();
    if (defect != null) {
      return new Outcome.Rejected(defect);
    }
    if (job.dueMillis() > nowMillis) {
      return new Outcome.Postponed(job.dueMillis());
    }
    if (job.record().deliveryCount().orElse((short) 1) > 1) {
      return new Outcome.Orphaned();
    }
    if (policy.isSuspect(job.tally()) && !admitSuspect(delivery)) {
      return new Outcome.Postponed(
          nowMillis
              + ThreadLocalRandom.current()
                  .nextLong(LEAST_SUSPECT_DELAY_MILLIS, MOST_SUSPECT_DELAY_MILLIS));
    }
    return null;
  }

  private synchronized boolean admitSuspect(Delivery delivery) {
    if (suspect != null && suspect.answer() == null && !suspect.isLost()) {
      return false;
    }
    suspect = delivery;
    return true;
  }
}
