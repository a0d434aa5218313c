package dev.weir.columnar.internal.function;

import static dev.weir.columnar.DataType.Decimal.MAX_PRECISION;
import static dev.weir.columnar.internal.function.Types.wholeDigits;

import dev.weir.columnar.DataType;
import dev.weir.columnar.DataType.Decimal;
import dev.weir.columnar.internal.expression.Expr;
import dev.weir.columnar.internal.kernel.Arithmetic;
import dev.weir.columnar.internal.kernel.Decimals;
import dev.weir.core.WeirException;
import java.math.RoundingMode;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * Arithmetic. Integers are computed as BIGINT, anything beside a FLOAT or DOUBLE as DOUBLE, and the
 * rest as DECIMAL.
 */
final class ArithmeticRules {
  private static final int LEAST_ROUNDED_SCALE = 6;

  private ArithmeticRules() {}

  static void addTo(Map<String, Rule> rules) {
    Rule add = binary("+", "add", ArithmeticRules::sumType);
    Rule subtract = binary("-", "subtract", ArithmeticRules::sumType);
    Rule remainder = binary("%", "remainder", ArithmeticRules::remainderType);
    rules.put("+", operands -> operands.size() == 1 ? operands.number(0) : add.apply(operands));
    rules.put(
        "-",
        operands ->
            operands.size() == 1 ? unary("-{}", "negate", operands) : subtract.apply(operands));
    rules.put("*", binary("*", "multiply", ArithmeticRules::productType));
    rules.put("/", binary("/", "divide", ArithmeticRules::quotientType));
    rules.put("%", remainder);
    rules.put("MOD", remainder);
    rules.put("ABS", operands -> unary("ABS", "abs", operands.expect(1)));
    rules.put("ROUND", operands -> round(RoundingMode.HALF_UP, operands.expect(1, 2)));
    rules.put("TRUNCATE", operands -> round(RoundingMode.DOWN, operands.expect(1, 2)));
    rules.put("FLOOR", operands -> floorOrCeil(RoundingMode.FLOOR, "floor", operands));
    rules.put("CEIL", operands -> floorOrCeil(RoundingMode.CEILING, "ceil", operands));
    rules.put("CEILING", operands -> floorOrCeil(RoundingMode.CEILING, "ceil", operands));
  }

  private static Rule binary(String symbol, String method, BinaryOperator<Decimal> decimalType) {
    String syntax = "{} " + symbol + " {}";
    return operands -> {
      DataType.Kind kind = operands.expect(2).get(0).type().kind();
      if (kind == DataType.Kind.TIMESTAMP || kind == DataType.Kind.DATE) {
        throw new WeirException(
            operands.refusal(0, "a number").getMessage()
                + " For times, use TIMESTAMPDIFF(SECOND, from, to), or add an INTERVAL.");
      }
      Expr left = widened(operands.number(0));
      Expr right = widened(operands.number(1));
      boolean approximate = Types.isApproximate(left.type()) || Types.isApproximate(right.type());
      if (approximate || (Types.isInteger(left.type()) && Types.isInteger(right.type()))) {
        DataType type = approximate ? DataType.DOUBLE : DataType.BIGINT;
        return Calls.named(syntax, Arithmetic.class, method)
            .returning(type, Casts.cast(left, type), Casts.cast(right, type));
      }
      Decimal first = decimalTypeOf(operands.number(0));
      Decimal second = decimalTypeOf(operands.number(1));
      return Calls.named(syntax, Decimals.class, method)
          .returning(
              decimalType.apply(first, second), Casts.cast(left, first), Casts.cast(right, second));
    };
  }

  private static Expr unary(String syntax, String method, Operands operands) {
    Expr value = widened(operands.number(0));
    return Calls.named(syntax, kernelFor(value), method).returning(value.type(), value);
  }

  private static Expr floorOrCeil(RoundingMode mode, String timeMethod, Operands operands) {
    return operands.expect(1, 2).size() == 1
        ? round(mode, operands)
        : TimeRules.align(timeMethod, operands, 0, 1);
  }

  private static Expr round(RoundingMode mode, Operands operands) {
    Expr value = widened(operands.number(0));
    Expr digits = operands.size() == 2 ? operands.bigint(1) : Expressions.literal(0L);
    DataType type = value.type();
    if (type instanceof Decimal decimal) {
      long wanted =
          digits instanceof Expr.Literal literal && literal.value() instanceof Long count
              ? count
              : decimal.scale();
      type =
          Types.decimalKeepingScale(
              wholeDigits(decimal) + 1, (int) Math.max(0, Math.min(wanted, decimal.scale())));
    }
    String syntax = operands.function() + (operands.size() == 2 ? "" : "({})");
    return Calls.named(syntax, kernelFor(value), "round")
        .given(mode)
        .returning(type, value, digits);
  }

  private static Expr widened(Expr number) {
    DataType type = number.type();
    return Casts.cast(
        number,
        Types.isInteger(type)
            ? DataType.BIGINT
            : Types.isApproximate(type) ? DataType.DOUBLE : type);
  }

  private static Class<?> kernelFor(Expr number) {
    return number.type() instanceof Decimal ? Decimals.class : Arithmetic.class;
  }

  /** A whole literal counts only the digits it has, which leaves more for the fraction. */
  private static Decimal decimalTypeOf(Expr exact) {
    if (exact instanceof Expr.Literal literal
        && Types.isInteger(exact.type())
        && literal.value() != null) {
      return DataType.decimal(literal.value().toString().replace("-", "").length(), 0);
    }
    return Types.asDecimal(exact.type());
  }

  private static Decimal sumType(Decimal left, Decimal right) {
    return Types.decimalKeepingScale(
        Math.max(wholeDigits(left), wholeDigits(right)) + 1, Math.max(left.scale(), right.scale()));
  }

  private static Decimal remainderType(Decimal left, Decimal right) {
    return Types.decimalKeepingScale(
        Math.min(wholeDigits(left), wholeDigits(right)), Math.max(left.scale(), right.scale()));
  }

  /** Exact, unless so many fraction digits would leave fewer than a BIGINT has before the point. */
  private static Decimal productType(Decimal left, Decimal right) {
    int whole = wholeDigits(left) + wholeDigits(right);
    int longestScale = Math.max(left.scale(), right.scale());
    int room = MAX_PRECISION - Math.min(whole, wholeDigits(Types.asDecimal(DataType.BIGINT)));
    return Types.decimalKeepingScale(
        whole, Math.min(left.scale() + right.scale(), Math.max(room, longestScale)));
  }

  private static Decimal quotientType(Decimal left, Decimal right) {
    int whole = wholeDigits(left) + right.scale();
    int wanted = Math.min(left.scale() + right.precision() + 1, MAX_PRECISION - whole);
    return Types.decimalKeepingScale(
        whole, Math.max(wanted, Math.max(left.scale(), LEAST_ROUNDED_SCALE)));
  }
}
