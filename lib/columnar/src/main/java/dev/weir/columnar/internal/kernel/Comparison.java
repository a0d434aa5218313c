package dev.weir.columnar.internal.kernel;

import dev.weir.columnar.internal.value.Bytes;
import dev.weir.columnar.internal.value.Decimal128;
import java.util.Arrays;

/** The comparison operators, and the one order of values that sorting and grouping share. */
public enum Comparison {
  EQUAL("=", 0b010),
  NOT_EQUAL("<>", 0b101),
  LESS("<", 0b001),
  LESS_OR_EQUAL("<=", 0b011),
  GREATER(">", 0b100),
  GREATER_OR_EQUAL(">=", 0b110);

  private final String symbol;

  /** One bit each for less, equal and greater, so that a test needs no branch. */
  private final int outcomes;

  Comparison(String symbol, int outcomes) {
    this.symbol = symbol;
    this.outcomes = outcomes;
  }

  public String symbol() {
    return symbol;
  }

  /** As in PostgreSQL: the two zeros are equal, and NaN equals itself and is above all else. */
  public static int order(double left, double right) {
    return left == right ? 0 : Double.compare(left, right);
  }

  public static boolean holds(Comparison comparison, boolean left, boolean right) {
    return comparison.accepts(Boolean.compare(left, right));
  }

  public static boolean holds(Comparison comparison, int left, int right) {
    return comparison.accepts(Integer.compare(left, right));
  }

  public static boolean holds(Comparison comparison, long left, long right) {
    return comparison.accepts(Long.compare(left, right));
  }

  public static boolean holds(Comparison comparison, float left, float right) {
    return comparison.accepts(order(left, right));
  }

  public static boolean holds(Comparison comparison, double left, double right) {
    return comparison.accepts(order(left, right));
  }

  public static boolean holds(Comparison comparison, Decimal128 left, Decimal128 right) {
    return comparison.accepts(Decimals.compare(left, right));
  }

  public static boolean holds(Comparison comparison, Bytes left, Bytes right) {
    return comparison.accepts(Bytes.compare(left, right));
  }

  public static boolean pick(Comparison wins, boolean first, boolean second) {
    return holds(wins, second, first) ? second : first;
  }

  public static int pick(Comparison wins, int first, int second) {
    return holds(wins, second, first) ? second : first;
  }

  public static long pick(Comparison wins, long first, long second) {
    return holds(wins, second, first) ? second : first;
  }

  public static float pick(Comparison wins, float first, float second) {
    return holds(wins, second, first) ? second : first;
  }

  public static double pick(Comparison wins, double first, double second) {
    return holds(wins, second, first) ? second : first;
  }

  public static Decimal128 pick(Comparison wins, Decimal128 first, Decimal128 second) {
    return holds(wins, second, first) ? second : first;
  }

  public static Bytes pick(Comparison wins, Bytes first, Bytes second) {
    return holds(wins, second, first) ? second : first;
  }

  public static boolean isAmong(long[] sorted, long value) {
    return Arrays.binarySearch(sorted, value) >= 0;
  }

  public static boolean isAmong(Bytes[] sorted, Bytes value) {
    return Arrays.binarySearch(sorted, value, Bytes::compare) >= 0;
  }

  public static boolean not(boolean value) {
    return !value;
  }

  private boolean accepts(int order) {
    return (outcomes >> (Integer.signum(order) + 1) & 1) != 0;
  }
}
