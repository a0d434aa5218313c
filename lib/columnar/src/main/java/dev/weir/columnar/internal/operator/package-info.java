/** Batch in, batch out. */
@NullMarked
package dev.weir.columnar.internal.operator;

import org.jspecify.annotations.NullMarked;
