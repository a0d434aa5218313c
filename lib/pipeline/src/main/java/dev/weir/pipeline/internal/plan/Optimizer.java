package dev.weir.pipeline.internal.plan;

import java.util.function.UnaryOperator;

/** Rewrites a plan into one that gives the same rows with less work. */
public final class Optimizer {
  private Optimizer() {}

  public static Plan optimize(Plan plan) {
    Plan windowed = bottomUp(plan, WindowKeys::rewrite);
    return bottomUp(ColumnPruner.prune(windowed), ProjectMerger::rewrite);
  }

  private static Plan bottomUp(Plan plan, UnaryOperator<Plan> rule) {
    return rule.apply(
        plan instanceof Plan.Unary step ? step.withInput(bottomUp(step.input(), rule)) : plan);
  }
}
