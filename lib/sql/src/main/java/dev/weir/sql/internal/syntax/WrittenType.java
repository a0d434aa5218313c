package dev.weir.sql.internal.syntax;

import dev.weir.columnar.DataType;
import java.util.OptionalInt;

/**
 * A type as a script spells it.
 *
 * @param length the n of {@code VARCHAR(n)}, which the engine's types do not keep
 */
public record WrittenType(DataType type, OptionalInt length) {}
