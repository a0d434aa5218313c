package dev.weir.columnar.internal.operator;

import dev.weir.columnar.internal.batch.Batch;
import java.util.function.Consumer;

/**
 * One step of a run. It gets batches, then one call of {@link #finish}, all on one thread. Batches
 * are loans in both directions, and it never passes on an empty one. Its maker closes it.
 */
public interface Operator extends AutoCloseable {
  void process(Batch input, Consumer<Batch> output);

  /** The input has ended. Passes on whatever was held back. */
  default void finish(Consumer<Batch> output) {}

  /** Whether more input would change nothing, so that reading can stop. */
  default boolean isSatisfied() {
    return false;
  }

  @Override
  void close();
}
