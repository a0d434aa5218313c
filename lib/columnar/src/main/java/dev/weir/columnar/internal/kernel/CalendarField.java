package dev.weir.columnar.internal.kernel;

/** What EXTRACT can take from a time. */
public enum CalendarField {
  YEAR,
  QUARTER,
  MONTH,
  /** The ISO week of the year. */
  WEEK,
  DOY,
  DAY,
  /** From 1 for Sunday to 7 for Saturday. */
  DOW,
  /** From 1 for Monday to 7 for Sunday. */
  ISODOW,
  HOUR,
  MINUTE,
  SECOND,
  /** Within the second, as are the two below. */
  MILLISECOND,
  MICROSECOND,
  NANOSECOND,
  /** Whole seconds since 1970. */
  EPOCH
}
