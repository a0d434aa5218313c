package dev.weir.queue.internal.work;

import java.time.Duration;

/** How a worker's hold on a job ended. */
sealed interface Outcome {
  record Accepted() implements Outcome {}

  /** The attempt failed, and the back-off applies. */
  record Failed(String error) implements Outcome {}

  /** The attempt failed, and the handler chose the delay. */
  record Released(Duration delay) implements Outcome {}

  record Rejected(String error) implements Outcome {}

  /** The broker delivered the record before, to a worker that never answered. */
  record Orphaned() implements Outcome {}

  /** The job was not tried, and should be once this time has come. */
  record Postponed(long dueMillis) implements Outcome {
    static final Postponed GIVEN_BACK = new Postponed(0);
  }
}
