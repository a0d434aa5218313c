package dev.weir.sql.internal.bind;

import dev.weir.columnar.internal.expression.Expr;
import dev.weir.sql.internal.syntax.Limits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.util.Litmus;

/** Decides whether two spellings, such as {@code upper(o.Dish)} and {@code UPPER(dish)}, agree. */
record Likeness(Context context, Relation input) {
  private record Pair(SqlNode left, SqlNode right) {}

  boolean same(SqlNode first, SqlNode second) {
    Deque<Pair> due = new ArrayDeque<>(List.of(new Pair(first, second)));
    for (int calls = 0; !due.isEmpty(); ) {
      Pair pair = due.pop();
      List<SqlNode> left = Calls.children(pair.left());
      List<SqlNode> right = Calls.children(pair.right());
      if (left.size() != right.size() || !sameNode(pair.left(), pair.right())) {
        return false;
      }
      if (!left.isEmpty()) {
        Limits.TERMS.check(++calls, context.tree().span(second));
      }
      for (int i = 0; i < left.size(); i++) {
        due.push(new Pair(left.get(i), right.get(i)));
      }
    }
    return true;
  }

  private boolean sameNode(SqlNode left, SqlNode right) {
    if (left instanceof SqlCall a && right instanceof SqlCall b) {
      return a.getOperator().getName().equalsIgnoreCase(b.getOperator().getName())
          && SqlNode.equalDeep(a.getFunctionQuantifier(), b.getFunctionQuantifier(), Litmus.IGNORE);
    } else if (left instanceof SqlIdentifier a && right instanceof SqlIdentifier b) {
      return sameName(a, b);
    } else if (left instanceof SqlNodeList || left instanceof SqlCall) {
      return left instanceof SqlNodeList && right instanceof SqlNodeList;
    } else if (left instanceof SqlIntervalQualifier || left instanceof SqlUnknownLiteral) {
      return context.tree().text(left).equalsIgnoreCase(context.tree().text(right));
    }
    // The parser's own comparison takes 1e0 for 1.
    return left.equalsDeep(right, Litmus.IGNORE)
        && left.getClass() == right.getClass()
        && isExact(left) == isExact(right);
  }

  private boolean sameName(SqlIdentifier left, SqlIdentifier right) {
    if (left.names.equals(right.names)) {
      return true;
    } else if (left.isStar() || right.isStar()) {
      return false;
    }
    Expr a = input.find(left.names, context.spans(left));
    Expr b = input.find(right.names, context.spans(right));
    // What is not a column is a unit or a field.
    if (a == null && b == null) {
      return String.join(".", left.names).equalsIgnoreCase(String.join(".", right.names));
    }
    return a != null && a.equals(b);
  }

  private static boolean isExact(SqlNode node) {
    return node instanceof SqlNumericLiteral number && number.isExact();
  }
}
