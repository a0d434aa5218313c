/** The functions that expressions call, with their type rules. */
@NullMarked
package dev.weir.columnar.internal.function;

import org.jspecify.annotations.NullMarked;
