package dev.weir.core.internal.groups;

import java.util.OptionalLong;

/**
 * Where a group stands in a partition.
 *
 * @param metadata what the application committed along with the offset
 * @param unfinished the lag that the broker reports for a share group, whose offset trails
 */
record Position(long offset, String metadata, OptionalLong unfinished) {
  static Position at(long offset, String metadata) {
    return new Position(offset, metadata, OptionalLong.empty());
  }

  /** How many records after the offset a share group has finished already. */
  long finishedAhead(Log log) {
    return unfinished.isEmpty()
        ? 0
        : Math.max(0, log.end() - log.clamp(offset) - unfinished.getAsLong());
  }
}
