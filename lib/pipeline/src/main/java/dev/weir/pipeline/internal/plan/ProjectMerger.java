package dev.weir.pipeline.internal.plan;

import dev.weir.columnar.internal.expression.Expr;
import java.util.List;
import java.util.stream.IntStream;

/** Merges neighbouring projections where nothing is then computed twice, and drops idle ones. */
final class ProjectMerger {
  private ProjectMerger() {}

  static Plan rewrite(Plan plan) {
    if (!(plan instanceof Plan.Project upper)) {
      return plan;
    }
    if (upper.input() instanceof Plan.Project lower
        && (lower.computesNothing() || picksEachOnce(upper))) {
      List<Expr> merged =
          upper.expressions().stream()
              .map(expr -> expr.replaceColumns(column -> lower.expressions().get(column.index())))
              .toList();
      return rewrite(new Plan.Project(lower.input(), merged, upper.names()));
    }
    return changesNothing(upper) ? upper.input() : upper;
  }

  private static boolean picksEachOnce(Plan.Project project) {
    return project.computesNothing()
        && project.expressions().stream().distinct().count() == project.expressions().size();
  }

  private static boolean changesNothing(Plan.Project project) {
    return project.names().equals(project.input().schema().names())
        && IntStream.range(0, project.names().size())
            .allMatch(
                i ->
                    project.expressions().get(i) instanceof Expr.ColumnRef column
                        && column.index() == i);
  }
}
