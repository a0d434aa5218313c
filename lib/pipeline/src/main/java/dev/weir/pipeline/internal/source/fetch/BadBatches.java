package dev.weir.pipeline.internal.source.fetch;

import dev.weir.core.WeirException;
import dev.weir.core.internal.Sizes;
import dev.weir.pipeline.internal.source.Cursor;

/** The errors for a record batch that cannot be read. */
final class BadBatches {
  private BadBatches() {}

  static WeirException corrupt(Cursor cursor, long offset, String why) {
    return new WeirException(
        ("The record batch at offset %d of %s is corrupt: %s. Try again; if it fails in the same"
                + " place, check the leader's disk, or make another replica the leader.")
            .formatted(offset, cursor, why));
  }

  static WeirException oldFormat(Cursor cursor, long offset, int format) {
    return new WeirException(
        ("Offset %d of %s is in message format v%d, from before Kafka 0.11. The batch source reads"
                + " only v2: read this topic with --source consumer.")
            .formatted(offset, cursor, format));
  }

  static WeirException tooLarge(Cursor cursor, long offset, int limitBytes) {
    return new WeirException(
        ("The record batch at offset %d of %s inflates to more than the limit of %s. Lower its"
                + " producer's batch.size, or read this topic with --source consumer.")
            .formatted(offset, cursor, Sizes.format(limitBytes)));
  }
}
