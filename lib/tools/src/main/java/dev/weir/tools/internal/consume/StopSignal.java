package dev.weir.tools.internal.consume;

/** Lets any thread ask the consuming thread to end. */
public final class StopSignal {
  private boolean raised;
  private Runnable wakeUp = () -> {};

  public synchronized void raise() {
    raised = true;
    wakeUp.run();
  }

  synchronized boolean isRaised() {
    return raised;
  }

  /** After this returns, the earlier action is never run again. */
  synchronized void wakeWith(Runnable action) {
    wakeUp = action;
  }
}
