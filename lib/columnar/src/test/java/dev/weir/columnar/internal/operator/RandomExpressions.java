package dev.weir.columnar.internal.operator;

import static dev.weir.columnar.internal.operator.Reference.compare;
import static dev.weir.columnar.internal.operator.Reference.exact;
import static dev.weir.columnar.internal.operator.Samples.SCHEMA;
import static dev.weir.columnar.internal.operator.Samples.pick;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.expression.Expr;
import dev.weir.columnar.internal.function.Expressions;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Random expressions, each beside a row-by-row reference. The reference takes only result types
 * from the engine, and throws {@link ArithmeticException} where the engine must report the row.
 */
final class RandomExpressions {
  record Node(Expr expr, Function<List<Object>, Object> reference) {
    Object on(List<Object> row) {
      return reference.apply(row);
    }
  }

  private final Random random;

  RandomExpressions(Random random) {
    this.random = random;
  }

  Node any(int depth) {
    return switch (random.nextInt(5)) {
      case 0 -> condition(depth);
      case 1 -> text(depth);
      case 2 -> column(SCHEMA.names().get(random.nextInt(SCHEMA.names().size())));
      case 3 -> choice(depth, unused -> column("nested"));
      default -> number(depth);
    };
  }

  Node condition(int depth) {
    int below = depth - 1;
    return switch (depth <= 0 ? 0 : random.nextInt(11)) {
      case 0 -> column("flag");
      case 1, 2 -> comparison(number(below), number(below));
      case 3 -> comparison(text(below), text(below));
      case 4 -> connective("AND", false, condition(below), condition(below), condition(below));
      case 5 -> connective("OR", true, condition(below), condition(below));
      case 6 -> strict("NOT", (values, type) -> !(Boolean) values.get(0), condition(below));
      case 7 -> {
        Node value = any(below);
        yield new Node(Expressions.call("IS NULL", value.expr()), row -> value.on(row) == null);
      }
      case 8 ->
          strict(
              "LIKE",
              (values, type) -> like((String) values.get(0), (String) values.get(1)),
              text(below),
              text(below));
      case 9 -> in(pick(random, "big", "small", "text"));
      default -> choice(depth, this::condition);
    };
  }

  private Node number(int depth) {
    int below = depth - 1;
    return switch (depth <= 0 ? random.nextInt(4) : random.nextInt(13)) {
      case 0, 1 -> column(pick(random, "small", "big", "big", "single", "real", "money", "wide"));
      case 2 ->
          literal(
              pick(random, DataType.INT, DataType.BIGINT, DataType.DOUBLE, DataType.decimal(6, 3)));
      case 3 -> random.nextBoolean() ? field("n") : element();
      case 4, 5, 6, 7 ->
          arithmetic(pick(random, "+", "-", "*", "/", "%"), number(below), number(below));
      case 8 -> round(number(below), random.nextInt(6) - 2);
      case 9 ->
          strict(
              "CHAR_LENGTH",
              (values, type) -> (int) ((String) values.get(0)).codePoints().count(),
              text(below));
      case 10 -> calendar();
      case 11 ->
          cast(
              column(pick(random, "big", "real", "money", "wide")),
              pick(
                  random, DataType.INT, DataType.BIGINT, DataType.DOUBLE, DataType.decimal(12, 1)));
      default -> choice(depth, unused -> column(pick(random, "small", "big", "money")));
    };
  }

  private Node text(int depth) {
    int below = depth - 1;
    return switch (depth <= 0 ? random.nextInt(3) : random.nextInt(10)) {
      case 0 -> column("text");
      case 1 -> literal(DataType.STRING);
      case 2 -> field("s");
      case 3 ->
          strict(
              "||",
              (values, type) -> values.get(0) + (String) values.get(1),
              text(below),
              text(below));
      case 4 ->
          strict(
              "UPPER",
              (values, type) -> ((String) values.get(0)).toUpperCase(Locale.ROOT),
              text(below));
      case 5 ->
          strict(
              "BTRIM",
              (values, type) -> ((String) values.get(0)).replaceAll("^ +| +$", ""),
              text(below));
      case 6 ->
          strict(
              "SUBSTRING",
              (values, type) ->
                  substring((String) values.get(0), (Long) values.get(1), (Integer) values.get(2)),
              text(below),
              column("big"),
              column("small"));
      case 7 ->
          strict(
              "REPLACE",
              (values, type) ->
                  values.get(1).equals("")
                      ? values.get(0)
                      : ((String) values.get(0))
                          .replace((String) values.get(1), (String) values.get(2)),
              text(below),
              text(0),
              text(0));
      case 8 -> cast(column(pick(random, "big", "wide")), DataType.STRING);
      default -> choice(depth, this::text);
    };
  }

  private static Node column(String name) {
    return new Node(Expressions.column(SCHEMA, name), row -> row.get(SCHEMA.names().indexOf(name)));
  }

  private Node literal(DataType type) {
    return constant(Samples.value(random, type, 0));
  }

  private static Node constant(Object value) {
    return new Node(Expressions.literal(value), row -> value);
  }

  private static Node field(String name) {
    Node nested = column("nested");
    return new Node(
        Expressions.field(nested.expr(), name),
        row -> nested.on(row) instanceof Map<?, ?> map ? map.get(name) : null);
  }

  private static Node element() {
    return strict(
        "ITEM",
        (values, type) -> {
          List<?> list = (List<?>) values.get(0);
          int index = (Integer) values.get(1);
          return index >= 1 && index <= list.size() ? list.get(index - 1) : null;
        },
        column("list"),
        column("small"));
  }

  /** A function that evaluates every operand, and is null if one is. */
  private static Node strict(
      String name, BiFunction<List<Object>, DataType, Object> function, Node... operands) {
    Expr expr = Expressions.call(name, Arrays.stream(operands).map(Node::expr).toList());
    return new Node(
        expr,
        row -> {
          List<Object> values = Arrays.stream(operands).map(operand -> operand.on(row)).toList();
          return values.contains(null) ? null : function.apply(values, expr.type());
        });
  }

  private Node comparison(Node left, Node right) {
    String symbol = pick(random, "=", "<>", "<", "<=", ">", ">=");
    return strict(
        symbol,
        (values, type) -> {
          int order = compare(values.get(0), values.get(1));
          return symbol.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
        },
        left,
        right);
  }

  private static Node connective(String name, boolean decisive, Node... operands) {
    return new Node(
        Expressions.call(name, Arrays.stream(operands).map(Node::expr).toList()),
        row -> {
          Boolean result = !decisive;
          for (Node operand : operands) {
            Object value = operand.on(row);
            if (value == null) {
              result = null;
            } else if (value.equals(decisive)) {
              return decisive;
            }
          }
          return result;
        });
  }

  private Node in(String name) {
    Node value = column(name);
    List<Object> candidates = new ArrayList<>();
    List<Expr> operands = new ArrayList<>(List.of(value.expr()));
    for (int left = 1 + random.nextInt(9); left > 0; left--) {
      Object candidate = Samples.value(random, value.expr().type(), 5);
      candidates.add(candidate);
      operands.add(
          candidate == null ? Expressions.nullOf(DataType.STRING) : Expressions.literal(candidate));
    }
    return new Node(
        Expressions.call("IN", operands),
        row -> {
          if (value.on(row) != null && candidates.contains(value.on(row))) {
            return true;
          }
          return (value.on(row) == null || candidates.contains(null)) ? null : false;
        });
  }

  private Node choice(int depth, IntFunction<Node> results) {
    Node first = results.apply(depth - 1);
    Node second = results.apply(depth - 1);
    if (random.nextBoolean()) {
      Expr expr = Expressions.call("COALESCE", first.expr(), second.expr());
      return new Node(
          expr, row -> convert((first.on(row) != null ? first : second).on(row), expr.type()));
    }
    Node when = condition(depth - 1);
    Expr expr = Expressions.call("CASE", when.expr(), first.expr(), second.expr());
    return new Node(
        expr,
        row -> convert((Boolean.TRUE.equals(when.on(row)) ? first : second).on(row), expr.type()));
  }

  private static Node arithmetic(String symbol, Node left, Node right) {
    return strict(
        symbol,
        (values, type) -> {
          if (type.equals(DataType.DOUBLE)) {
            double a = ((Number) values.get(0)).doubleValue();
            double b = ((Number) values.get(1)).doubleValue();
            if (b == 0 && "/%".contains(symbol)) {
              throw new ArithmeticException();
            }
            return Map.of("+", a + b, "-", a - b, "*", a * b, "/", a / b, "%", a % b).get(symbol);
          }
          BigDecimal a = exact(values.get(0));
          BigDecimal b = exact(values.get(1));
          return convert(
              switch (symbol) {
                case "+" -> a.add(b);
                case "-" -> a.subtract(b);
                case "*" -> a.multiply(b);
                case "%" -> a.remainder(b);
                default -> a.divide(b, 100, RoundingMode.DOWN);
              },
              type);
        },
        left,
        right);
  }

  private Node round(Node value, int digits) {
    String name = pick(random, "ROUND", "TRUNCATE");
    return strict(
        name,
        (values, type) -> {
          Object number =
              values.get(0) instanceof Float single ? (Object) single.doubleValue() : values.get(0);
          return number instanceof Double real && !Double.isFinite(real)
              ? number
              : convert(
                  exact(number)
                      .setScale(
                          digits, name.equals("ROUND") ? RoundingMode.HALF_UP : RoundingMode.DOWN),
                  type);
        },
        value,
        constant(digits));
  }

  private Node calendar() {
    Map<String, Function<ZonedDateTime, Integer>> fields =
        Map.of(
            "YEAR", ZonedDateTime::getYear,
            "DAYOFYEAR", ZonedDateTime::getDayOfYear,
            "HOUR", ZonedDateTime::getHour,
            "MINUTE", ZonedDateTime::getMinute,
            "SECOND", ZonedDateTime::getSecond);
    String name = pick(random, "YEAR", "DAYOFYEAR", "HOUR", "MINUTE", "SECOND");
    return strict(
        name,
        (values, type) ->
            (long) fields.get(name).apply(((Instant) values.get(0)).atZone(ZoneOffset.UTC)),
        column("at"));
  }

  private Node cast(Node value, DataType type) {
    if (random.nextBoolean()) {
      return new Node(Expressions.cast(value.expr(), type), row -> convert(value.on(row), type));
    }
    return new Node(
        Expressions.tryCast(value.expr(), type),
        row -> {
          try {
            return convert(value.on(row), type);
          } catch (ArithmeticException doesNotFit) {
            return null;
          }
        });
  }

  private static Object convert(Object value, DataType type) {
    if (!(value instanceof Number number)) {
      return value;
    } else if (type.equals(DataType.DOUBLE)) {
      return number.doubleValue();
    } else if (number instanceof Double real && !Double.isFinite(real)) {
      throw new ArithmeticException();
    } else if (type instanceof DataType.Decimal decimal) {
      BigDecimal rounded = exact(number).setScale(decimal.scale(), RoundingMode.HALF_UP);
      if (rounded.precision() > decimal.precision()) {
        throw new ArithmeticException();
      }
      return rounded;
    }
    return switch (type.kind()) {
      case INT -> (Object) exact(number).toBigInteger().intValueExact();
      case BIGINT -> (Object) exact(number).toBigInteger().longValueExact();
      default -> exact(number).toPlainString();
    };
  }

  private static String substring(String text, long start, int length) {
    int[] characters = text.codePoints().toArray();
    long from = start < 0 ? characters.length + start : Math.max(0, start - 1);
    if (length < 0) {
      return null;
    }
    return from < 0 || from > characters.length
        ? ""
        : new String(characters, (int) from, (int) Math.min(length, characters.length - from));
  }

  private static boolean like(String text, String pattern) {
    return text.matches(
        pattern
            .codePoints()
            .mapToObj(
                symbol ->
                    symbol == '%'
                        ? ".*"
                        : symbol == '_' ? "." : Pattern.quote(Character.toString(symbol)))
            .collect(Collectors.joining()));
  }
}
