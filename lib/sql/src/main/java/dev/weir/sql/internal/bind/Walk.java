package dev.weir.sql.internal.bind;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlNode;

/** Visits a tree without recursion, since a chain of operators is as deep as it is long. */
final class Walk {
  private Walk() {}

  static List<SqlNode> all(SqlNode root) {
    return through(root, node -> true);
  }

  /** The nodes from left to right, each before its children, entering only those that pass. */
  static List<SqlNode> through(SqlNode root, Predicate<SqlNode> enter) {
    var found = new ArrayList<SqlNode>();
    // The parser shares the operand of "CASE x WHEN" between its branches.
    Set<SqlNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<SqlNode> due = new ArrayDeque<>(List.of(root));
    while (!due.isEmpty()) {
      SqlNode node = due.pop();
      if (seen.add(node)) {
        found.add(node);
        List<SqlNode> children = enter.test(node) ? Calls.children(node) : List.of();
        for (int i = children.size() - 1; i >= 0; i--) {
          due.push(children.get(i));
        }
      }
    }
    return found;
  }
}
