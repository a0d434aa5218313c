package dev.weir.columnar.internal.expression;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Scratch} parameter through which a function says, once, that a value looks unintended.
 */
public final class Warning {
  private boolean raised;
  private @Nullable String undelivered;

  public boolean isRaised() {
    return raised;
  }

  public void raise(String message) {
    raised = true;
    undelivered = message;
  }

  public void deliverTo(Consumer<String> listener) {
    if (undelivered != null) {
      listener.accept(undelivered);
      undelivered = null;
    }
  }
}
