package dev.weir.pipeline.internal.source;

import dev.weir.columnar.internal.batch.ByteBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The part in which the two sources differ: it moves cursors, and hands over what they pass. */
public interface RangeReader extends AutoCloseable {
  /** A batch takes no further record once it holds this many bytes. */
  int FULL_BATCH_BYTES = 1 << 20;

  /** Forgets the old cursors. None of the new ones is finished. */
  void assign(List<Cursor> cursors);

  /** Does one step. It may return null before the time is up, and may have moved cursors then. */
  @Nullable ByteBatch read(long waitMs);

  /** Whether a broker is making this client wait, because of a quota. */
  boolean isThrottled();

  /** Ends the wait of {@link #read}, from any thread. */
  void wakeup();

  @Override
  void close();
}
