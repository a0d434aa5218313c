package dev.weir.queue.internal.work;

import dev.weir.queue.internal.format.Tally;

/** Where a job goes after an {@link Outcome}. */
sealed interface Next {
  record Done() implements Next {}

  record Again(Tally tally, long dueMillis) implements Next {}

  record Dead(int attempts, String error) implements Next {}
}
