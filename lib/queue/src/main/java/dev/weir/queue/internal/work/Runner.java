package dev.weir.queue.internal.work;

import org.jspecify.annotations.Nullable;

/** A thread that runs handlers. An interrupt reaches the job that it was meant for, or none. */
final class Runner {
  private final Thread thread = Thread.currentThread();
  private boolean running;
  private long startNanos;
  private @Nullable Outcome imposed;

  boolean isCurrentThread() {
    return thread.equals(Thread.currentThread());
  }

  /** Returns the time of the start. */
  synchronized long begin() {
    running = true;
    imposed = null;
    startNanos = System.nanoTime();
    return startNanos;
  }

  /**
   * The outcome that counts. A handler that was interrupted may have swallowed that and returned,
   * so its return is not taken as success.
   */
  synchronized Outcome end(Outcome own) {
    running = false;
    Thread.interrupted();
    return imposed == null ? own : imposed;
  }

  /** Interrupts a job that started before this time, once. */
  synchronized void interruptIfOlder(long startedBeforeNanos, Outcome reason) {
    if (imposed == null && startNanos - startedBeforeNanos <= 0) {
      interrupt(reason);
    }
  }

  /** Interrupts the job. The first reason given is its outcome. */
  synchronized void interrupt(Outcome reason) {
    if (running) {
      imposed = imposed == null ? reason : imposed;
      thread.interrupt();
    }
  }
}
