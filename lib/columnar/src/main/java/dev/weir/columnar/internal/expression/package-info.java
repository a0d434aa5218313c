/** The typed expression tree and its type rules. */
@NullMarked
package dev.weir.columnar.internal.expression;

import org.jspecify.annotations.NullMarked;
