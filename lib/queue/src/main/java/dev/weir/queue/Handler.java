package dev.weir.queue;

/** Does a job. It is called from many threads at once, and may get a job more than once. */
@FunctionalInterface
public interface Handler<T> {
  /** Returning accepts the job, and throwing fails this attempt. */
  void handle(Job<T> job) throws Exception;
}
