package dev.weir.columnar.internal.function;

import static dev.weir.columnar.internal.function.Expressions.call;
import static dev.weir.columnar.internal.function.Expressions.literal;
import static dev.weir.columnar.internal.function.Operands.ANY_NUMBER;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.expression.Expr;
import dev.weir.columnar.internal.expression.Expr.Form;
import dev.weir.columnar.internal.kernel.Comparison;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** SQL's three-valued logic, and the choice between values. */
final class LogicRules {
  private LogicRules() {}

  static void addTo(Map<String, Rule> rules) {
    rules.put("AND", operands -> connect(Form.AND, operands));
    rules.put("OR", operands -> connect(Form.OR, operands));
    rules.put("NOT", operands -> not(operands.expect(1).condition(0)));
    addWithNegation(rules, "NULL", operands -> isNull(operands.expect(1).get(0)));
    addWithNegation(rules, "TRUE", operands -> isTrue(operands.expect(1).condition(0)));
    addWithNegation(rules, "FALSE", operands -> isTrue(not(operands.expect(1).condition(0))));
    addWithNegation(rules, "DISTINCT FROM", operands -> isDistinct(operands.expect(2)));
    rules.put("CASE", LogicRules::choose);
    rules.put("IF", operands -> choose(operands.expect(3)));
    rules.put("COALESCE", LogicRules::coalesce);
    rules.put("IFNULL", operands -> coalesce(operands.expect(2)));
    rules.put("NULLIF", operands -> nullIf(operands.expect(2)));
  }

  private static void addWithNegation(Map<String, Rule> rules, String test, Rule rule) {
    rules.put("IS " + test, rule);
    rules.put("IS NOT " + test, operands -> not(rule.apply(operands)));
  }

  private static Expr connect(Form form, Operands operands) {
    operands.expect(1, ANY_NUMBER);
    List<Expr> conditions = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      Expr condition = operands.condition(i);
      // Flat, so that a chain of a thousand ORs is not a thousand levels deep.
      if (condition instanceof Expr.Special special && special.form() == form) {
        conditions.addAll(special.operands());
      } else {
        conditions.add(condition);
      }
    }
    return conditions.size() == 1
        ? conditions.get(0)
        : new Expr.Special(form, conditions, DataType.BOOLEAN);
  }

  private static Expr not(Expr condition) {
    return Calls.named("NOT {}", Comparison.class, "not").returning(DataType.BOOLEAN, condition);
  }

  private static Expr isNull(Expr value) {
    return new Expr.Special(Form.IS_NULL, List.of(value), DataType.BOOLEAN);
  }

  private static Expr isTrue(Expr condition) {
    return call("COALESCE", condition, literal(false));
  }

  private static Expr isDistinct(Operands operands) {
    return call(
        "COALESCE",
        call("<>", operands.all()),
        call("<>", isNull(operands.get(0)), isNull(operands.get(1))));
  }

  private static Expr nullIf(Operands operands) {
    Expr value = operands.get(0);
    return call("CASE", call("=", operands.all()), Expressions.nullOf(value.type()), value);
  }

  private static Expr coalesce(Operands operands) {
    List<Expr> values = Types.unify(operands.function(), operands.expect(1, ANY_NUMBER).all());
    return new Expr.Special(Form.COALESCE, values, values.get(0).type());
  }

  private static Expr choose(Operands operands) {
    int branches = operands.expect(2, ANY_NUMBER).size() / 2;
    List<Expr> results = new ArrayList<>();
    for (int i = 0; i < branches; i++) {
      results.add(operands.get(2 * i + 1));
    }
    boolean hasElse = operands.size() % 2 == 1;
    results.add(
        hasElse ? operands.get(operands.size() - 1) : Expressions.nullOf(results.get(0).type()));
    results = Types.unify(operands.function(), results);

    List<Expr> parts = new ArrayList<>();
    for (int i = 0; i < branches; i++) {
      parts.add(operands.condition(2 * i));
      parts.add(results.get(i));
    }
    parts.add(results.get(branches));
    return new Expr.Special(Form.CASE, parts, results.get(0).type());
  }
}
