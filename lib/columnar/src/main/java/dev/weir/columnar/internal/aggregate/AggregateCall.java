package dev.weir.columnar.internal.aggregate;

import dev.weir.columnar.DataType;
import dev.weir.core.WeirException;

/**
 * An aggregate function over one input column. Nulls are left out.
 *
 * @param column the input column, or {@link #ROWS} for {@code COUNT(*)}
 * @param name the name of the result column
 */
public record AggregateCall(Function function, int column, boolean distinct, String name) {
  public static final int ROWS = -1;

  private static final int AVERAGE_SCALE = 6;

  public enum Function {
    COUNT,
    SUM,
    MIN,
    MAX,
    AVG
  }

  public boolean readsColumn() {
    return column != ROWS;
  }

  public AggregateCall withColumn(int other) {
    return new AggregateCall(function, other, distinct, name);
  }

  /** The type of the result. It fails if the function does not take the column's type. */
  public DataType type(DataType.Row input) {
    if (!readsColumn()) {
      return DataType.BIGINT;
    }
    DataType.Field argument = input.fields().get(column);
    DataType type = argument.type();
    return switch (function) {
      case COUNT -> DataType.BIGINT;
      case MIN, MAX ->
          switch (type.kind()) {
            case ROW, ARRAY, MAP -> throw refusal(argument, "values that have an order");
            default -> type;
          };
      case SUM, AVG ->
          switch (type.kind()) {
            case INT, BIGINT -> function == Function.SUM ? DataType.BIGINT : DataType.DOUBLE;
            case FLOAT, DOUBLE -> DataType.DOUBLE;
            case DECIMAL -> {
              int scale = ((DataType.Decimal) type).scale();
              yield DataType.decimal(
                  DataType.Decimal.MAX_PRECISION,
                  function == Function.SUM ? scale : Math.max(scale, AVERAGE_SCALE));
            }
            default -> throw refusal(argument, "numbers");
          };
    };
  }

  private WeirException refusal(DataType.Field argument, String wanted) {
    return new WeirException(
        "%s takes %s, but '%s' is %s."
            .formatted(function, wanted, argument.name(), argument.type()));
  }
}
