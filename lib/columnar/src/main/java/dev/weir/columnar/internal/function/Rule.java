package dev.weir.columnar.internal.function;

import dev.weir.columnar.internal.expression.Expr;

/** Checks the operands of one function or operator, and builds the expression for it. */
@FunctionalInterface
interface Rule {
  Expr apply(Operands operands);
}
