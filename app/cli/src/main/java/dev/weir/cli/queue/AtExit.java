package dev.weir.cli.queue;

/** Tidying up that must happen even if a second Ctrl-C ends the process first. */
final class AtExit {
  private final Runnable action;
  private final Thread hook;

  AtExit(Runnable action) {
    this.action = action;
    hook = new Thread(action, "weir-exit");
    Runtime.getRuntime().addShutdownHook(hook);
  }

  void runNow() {
    action.run();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      // The process is ending, and the hook has started.
    }
  }
}
