package dev.weir.core;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A failure that Weir can explain. The message names the cause and the next step, holds no secret,
 * and is fit to show to a user as it is.
 */
public class WeirException extends RuntimeException {
  public WeirException(String message) {
    super(message);
  }

  public WeirException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public String getMessage() {
    return Objects.requireNonNull(super.getMessage());
  }
}
