package dev.weir.columnar.internal.operator;

import static dev.weir.columnar.internal.operator.Samples.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.columnar.internal.expression.Expr;
import dev.weir.columnar.internal.expression.ExprPrinter;
import dev.weir.columnar.internal.operator.RandomExpressions.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class FilterProjectTest {
  @Property(tries = 400, seed = "11", shrinking = ShrinkingMode.OFF)
  void equalsTheReferenceAtAnyBatchSize(@ForAll long seed) {
    var random = new Random(seed);
    var generator = new RandomExpressions(random);
    Node predicate = random.nextBoolean() ? generator.condition(3) : null;
    List<Node> outputs =
        Stream.generate(() -> generator.any(random.nextInt(6))).limit(random.nextInt(5)).toList();
    List<List<Object>> input = Samples.rows(random, 150);

    List<List<Object>> expected = new ArrayList<>();
    List<Integer> kept = new ArrayList<>();
    List<Integer> failed = new ArrayList<>();
    for (int i = 0; i < input.size(); i++) {
      List<Object> row = input.get(i);
      try {
        if (predicate == null || Boolean.TRUE.equals(predicate.on(row))) {
          expected.add(outputs.stream().map(output -> output.on(row)).toList());
          kept.add(i);
        }
      } catch (ArithmeticException rowFails) {
        failed.add(i);
      }
    }

    List<Expr> expressions = outputs.stream().map(Node::expr).toList();
    List<String> names = expressions.stream().map(ExprPrinter::print).toList();
    Expr condition = predicate == null ? null : predicate.expr();
    Driver actual =
        new Driver()
            .run(
                SCHEMA,
                input,
                Samples.batchSize(random),
                context -> new FilterProject(condition, expressions, names, context));

    String query = names + " WHERE " + (condition == null ? "TRUE" : ExprPrinter.print(condition));
    assertThat(actual.failures.keySet())
        .as("%s: %s", query, actual.failures)
        .containsExactlyElementsOf(failed);
    assertThat(actual.origins).as(query).isEqualTo(kept);
    for (int i = 0; i < expected.size(); i++) {
      assertThat(actual.rows.get(i))
          .as("%s on %s", query, input.get(kept.get(i)))
          .isEqualTo(expected.get(i));
    }
  }
}
