package dev.weir.columnar.internal.compile;

import static dev.weir.columnar.DataType.field;
import static dev.weir.columnar.internal.function.Expressions.call;
import static dev.weir.columnar.internal.function.Expressions.column;
import static dev.weir.columnar.internal.function.Expressions.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.expression.Expr;
import dev.weir.columnar.internal.function.Expressions;
import dev.weir.columnar.internal.operator.Driver;
import dev.weir.columnar.internal.operator.FilterProject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LoopCompilerTest {
  private static final DataType.Row NUMBERS = DataType.row(field("n", DataType.BIGINT));
  private static final Expr N = column(NUMBERS, 0);

  @Test
  void nothingThatAUserWroteReachesTheSource() {
    String awkward = "\"); marker(); // %s \\u0022";
    var schema = DataType.row(field(awkward, DataType.row(field(awkward, DataType.STRING))));
    Expr text = Expressions.field(column(schema, 0), awkward);

    String source =
        LoopCompiler.write(
                call("=", text, literal(awkward)), List.of(call("||", text, literal(987_654_321L))))
            .text();

    assertThat(source).contains("Strings.concat").doesNotContain("marker", "987654321");
  }

  @Test
  void compilesACaseWithAThousandBranches() {
    List<Expr> operands = new ArrayList<>();
    for (long i = 0; i < 1000; i++) {
      operands.addAll(List.of(call("=", N, literal(i)), literal("is " + i)));
    }

    assertThat(evaluate(List.of(call("CASE", operands)), 999)).containsExactly("is 999");
  }

  @Test
  void compilesADeepSumAndAWideRow() {
    Expr sum = N;
    for (int i = 0; i < 300; i++) {
      sum = call("+", sum, N);
    }

    assertThat(evaluate(List.of(sum), 2)).containsExactly(602L);
    assertThat(evaluate(Collections.nCopies(1000, call("-", N)), 2))
        .hasSize(1000)
        .containsOnly(-2L);
  }

  @Test
  void aLongListOfValuesCostsNoCode() {
    Expr in =
        call(
            "IN",
            Stream.concat(Stream.of(N), LongStream.range(0, 50_000).mapToObj(i -> literal(2 * i)))
                .toList());

    assertThat(evaluate(List.of(in), 99_998)).containsExactly(true);
    assertThat(evaluate(List.of(in), 99_997)).containsExactly(false);
  }

  @Test
  void refusesExpressionsPastTheLimit() {
    assertThatThrownBy(() -> evaluate(Collections.nCopies(6000, call("-", N)), 1))
        .hasMessageContaining("more than 10,000 parts");
  }

  private static List<Object> evaluate(List<Expr> expressions, long n) {
    List<String> names = Collections.nCopies(expressions.size(), "result");
    return new Driver()
        .run(
            NUMBERS,
            List.of(List.of(n)),
            1,
            context -> new FilterProject(null, expressions, names, context))
        .rows
        .get(0);
  }
}
