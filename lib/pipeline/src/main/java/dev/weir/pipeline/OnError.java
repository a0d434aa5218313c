package dev.weir.pipeline;

/** What to do with a record that cannot be decoded, or on whose row an expression fails. */
public enum OnError {
  /** Stop with a {@link BadRecordException}. */
  FAIL,
  /** Count the record, and go on without it. The first few are reported as warnings. */
  SKIP
}
