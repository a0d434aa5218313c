package dev.weir.cli.queue;

import dev.weir.queue.Job;

/** An answer to a job. */
public enum Verdict {
  ACCEPT,
  RELEASE,
  REJECT;

  public void give(Job<?> job, String reasonIfRejected) {
    if (this == RELEASE) {
      job.release();
    } else if (this == REJECT) {
      job.reject(reasonIfRejected);
    }
  }
}
