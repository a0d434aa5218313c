package dev.weir.queue.internal.inspect;

import dev.weir.core.WeirException;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.AuthorizationException;

/** Makes "unknown" of what this user may not read. */
public final class Allowed {
  private Allowed() {}

  public static <T> Optional<T> orEmpty(Supplier<T> request) {
    try {
      return Optional.of(request.get());
    } catch (WeirException e) {
      if (e.getCause() instanceof AuthorizationException) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
