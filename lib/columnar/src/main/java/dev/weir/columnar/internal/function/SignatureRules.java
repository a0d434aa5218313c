package dev.weir.columnar.internal.function;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.expression.Expr;
import dev.weir.columnar.internal.kernel.Encodings;
import dev.weir.columnar.internal.kernel.Maths;
import dev.weir.columnar.internal.kernel.SqlFunction;
import dev.weir.columnar.internal.kernel.Strings;
import dev.weir.columnar.internal.value.Bytes;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Functions whose only rule is their Java signature. */
final class SignatureRules {
  private static final Map<Class<?>, DataType> RESULTS =
      Map.of(
          boolean.class, DataType.BOOLEAN,
          int.class, DataType.INT,
          long.class, DataType.BIGINT,
          double.class, DataType.DOUBLE,
          Bytes.class, DataType.STRING);

  private SignatureRules() {}

  static void addTo(Map<String, Rule> rules) {
    Map<String, NavigableMap<Integer, Method>> overloads = new HashMap<>();
    for (Class<?> owner : List.of(Strings.class, Encodings.class, Maths.class)) {
      for (Method method : owner.getDeclaredMethods()) {
        SqlFunction function = method.getAnnotation(SqlFunction.class);
        for (String name : function == null ? new String[0] : function.value()) {
          overloads
              .computeIfAbsent(name, unused -> new TreeMap<>())
              .put(Calls.argumentsOf(method).size(), method);
        }
      }
    }
    overloads.forEach((name, byCount) -> rules.put(name, operands -> call(byCount, operands)));

    for (String name :
        List.of("sqrt", "exp", "log10", "sin", "cos", "tan", "asin", "acos", "atan")) {
      rules.put(name.toUpperCase(Locale.ROOT), ofMath(name, 1));
    }
    rules.put("ATAN2", ofMath("atan2", 2));
    rules.put("DEGREES", ofMath("toDegrees", 1));
    rules.put("RADIANS", ofMath("toRadians", 1));
  }

  private static Expr call(NavigableMap<Integer, Method> byCount, Operands operands) {
    operands.expect(byCount.firstKey(), byCount.lastKey());
    Method method = Objects.requireNonNull(byCount.get(operands.size()));
    List<Expr> converted = new ArrayList<>();
    for (Class<?> argument : Calls.argumentsOf(method)) {
      int index = converted.size();
      converted.add(
          argument == Bytes.class
              ? operands.text(index)
              : argument == long.class ? operands.bigint(index) : asDouble(operands, index));
    }
    return Calls.named(operands.function(), method.getDeclaringClass(), method.getName())
        .returning(Objects.requireNonNull(RESULTS.get(method.getReturnType())), converted);
  }

  private static Rule ofMath(String method, int count) {
    return operands -> {
      operands.expect(count);
      List<Expr> converted = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        converted.add(asDouble(operands, i));
      }
      return Calls.named(operands.function(), Math.class, method)
          .returning(DataType.DOUBLE, converted);
    };
  }

  private static Expr asDouble(Operands operands, int index) {
    return Casts.cast(operands.number(index), DataType.DOUBLE);
  }
}
