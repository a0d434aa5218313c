package dev.weir.columnar.internal.function;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.expression.Expr;
import dev.weir.columnar.internal.kernel.Containers;
import java.util.Map;

/** Look-ups in nested values. */
final class ContainerRules {
  private ContainerRules() {}

  static void addTo(Map<String, Rule> rules) {
    rules.put("ITEM", operands -> item(operands.expect(2)));
    rules.put("CARDINALITY", operands -> cardinality(operands.expect(1)));
  }

  private static Expr item(Operands operands) {
    Expr container = operands.get(0);
    Calls item = Calls.named("{}[{}]", Containers.class, "item");
    if (container.type() instanceof DataType.Array array) {
      return item.returning(array.element(), container, operands.bigint(1));
    } else if (container.type() instanceof DataType.MapOf map
        && map.key().equals(DataType.STRING)) {
      return item.returning(map.value(), container, operands.text(1));
    } else if (container.type() instanceof DataType.Row
        && operands.get(1) instanceof Expr.Literal key
        && key.value() instanceof String name) {
      return Expressions.field(container, name);
    }
    throw operands.refusal(0, "an ARRAY, or a MAP with text keys");
  }

  private static Expr cardinality(Operands operands) {
    DataType type = operands.get(0).type();
    if (!(type instanceof DataType.Array || type instanceof DataType.MapOf)) {
      throw operands.refusal(0, "an ARRAY or a MAP");
    }
    return Calls.named("CARDINALITY", Containers.class, "cardinality")
        .returning(DataType.INT, operands.all());
  }
}
