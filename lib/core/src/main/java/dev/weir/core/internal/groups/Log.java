package dev.weir.core.internal.groups;

/**
 * The extent of one partition.
 *
 * @param stable where the oldest open transaction begins, else the end
 * @param compaction whether offsets may have lost their records, or may lose them
 */
record Log(long start, long stable, long end, Compaction compaction) {
  enum Compaction {
    OFF,
    ON,
    UNKNOWN
  }

  long clamp(long offset) {
    return Math.max(start, Math.min(end, offset));
  }
}
