package dev.weir.cli.queue;

/** A failure that is the worker's and not the job's, so it would cost every job its attempts. */
public final class WorkerFault extends RuntimeException {
  WorkerFault(RuntimeException cause) {
    super(cause);
  }
}
