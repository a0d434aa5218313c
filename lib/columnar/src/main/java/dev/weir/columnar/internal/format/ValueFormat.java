package dev.weir.columnar.internal.format;

/** How the values of a topic are written. */
public sealed interface ValueFormat {
  /**
   * One JSON object to a record.
   *
   * @param epochUnit what a number in a TIMESTAMP column counts
   * @param inferred whether the columns come from {@link JsonSchemaInference}. Nobody chose such
   *     types, so a value that they would shorten is a {@link MisfitException}.
   */
  record Json(EpochUnit epochUnit, boolean inferred) implements ValueFormat {}

  /** Values that are not decoded. There are only the metadata columns. */
  record Raw() implements ValueFormat {}

  /** The unit of a time that is written as a number since 1970. */
  enum EpochUnit {
    SECONDS(0),
    MILLIS(3),
    MICROS(6),
    NANOS(9);

    private final int precision;

    EpochUnit(int precision) {
      this.precision = precision;
    }

    /** The digits of a second, as in a TIMESTAMP type. */
    int precision() {
      return precision;
    }
  }
}
