package dev.weir.columnar.internal.format;

import dev.weir.columnar.internal.value.BadValueException;

/**
 * A record is well formed, but one of its values does not fit its column's type. Inferred columns
 * hold it once the record has been added to their {@link JsonSchemaInference}.
 */
public final class MisfitException extends BadValueException {
  public MisfitException(String reason) {
    super(reason);
  }
}
