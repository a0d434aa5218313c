package dev.weir.sql.internal.bind;

import dev.weir.columnar.internal.expression.Expr;
import dev.weir.sql.internal.syntax.Limits;
import dev.weir.sql.internal.syntax.Span;
import dev.weir.sql.internal.syntax.Tree;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** What all parts of one statement share while it is bound: its tree, its clock and its limits. */
final class Context {
  private final Tree tree;
  private final Instant now;
  private final IdentityHashMap<Expr, Integer> sizes = new IdentityHashMap<>();
  private int terms;
  private int depth;

  Context(Tree tree, Instant now) {
    this.tree = tree;
    this.now = now;
  }

  Tree tree() {
    return tree;
  }

  Instant now() {
    return now;
  }

  IntFunction<Span> spans(SqlIdentifier name) {
    return part -> tree.span(name.getComponentParserPosition(part));
  }

  /**
   * Binds one node within the limits. BETWEEN, CASE and NULLIF repeat an operand, so a short text
   * can stand for a huge tree.
   */
  Expr limited(SqlNode node, Supplier<Expr> binding) {
    Span span = tree.span(node);
    Limits.TERMS.check(node instanceof SqlLiteral ? terms : ++terms, span);
    Limits.DEPTH.check(++depth, span);
    Expr bound = span.blame(binding);
    depth--;
    Limits.TERMS.check(size(bound), span);
    return bound;
  }

  private int size(Expr expression) {
    if (expression instanceof Expr.Literal) {
      return 0;
    }
    Integer known = sizes.get(expression);
    if (known != null) {
      return known;
    }
    int size = 1 + expression.operands().stream().mapToInt(this::size).sum();
    sizes.put(expression, size);
    return size;
  }
}
