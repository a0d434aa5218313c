package dev.weir.columnar.internal.operator;

import static dev.weir.columnar.DataType.field;

import dev.weir.columnar.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random rows with nulls, repeats and the edges of each type. */
public final class Samples {
  public static final DataType.Row SCHEMA =
      DataType.row(
          field("flag", DataType.BOOLEAN),
          field("small", DataType.INT),
          field("big", DataType.BIGINT),
          field("single", DataType.FLOAT),
          field("real", DataType.DOUBLE),
          field("money", DataType.decimal(10, 2)),
          field("wide", DataType.decimal(30, 12)),
          field("text", DataType.STRING),
          field("day", DataType.DATE),
          field("clock", DataType.TIME),
          field("at", DataType.TIMESTAMP),
          field("nested", DataType.row(field("n", DataType.BIGINT), field("s", DataType.STRING))),
          field("list", DataType.array(DataType.BIGINT)));

  /** The columns before this one have an order. */
  public static final int FIRST_NESTED = 11;

  private static final String[] PIECES = {
    "a", "b", "A", " ", "%", "_", "é", "ß", "日", "😀", "\uFFFD"
  };

  private Samples() {}

  public static List<List<Object>> rows(Random random, int count) {
    int nullPercent = pick(random, 0, 10, 60);
    return Stream.generate(
            () ->
                SCHEMA.fields().stream()
                    .map(column -> value(random, column.type(), nullPercent))
                    .toList())
        .limit(count)
        .toList();
  }

  public static Object value(Random random, DataType type, int nullPercent) {
    if (random.nextInt(100) < nullPercent) {
      return null;
    }
    boolean everyday = random.nextInt(10) < 8;
    int small = random.nextInt(9) - 4;
    return switch (type.kind()) {
      case BOOLEAN -> random.nextBoolean();
      case INT ->
          everyday ? small : pick(random, Integer.MIN_VALUE, Integer.MAX_VALUE, random.nextInt());
      case BIGINT ->
          everyday
              ? (long) small
              : pick(
                  random,
                  Long.MIN_VALUE,
                  Long.MAX_VALUE,
                  random.nextLong(),
                  (long) random.nextInt());
      case FLOAT ->
          everyday
              ? small / 2f
              : pick(random, -0f, Float.NaN, Float.NEGATIVE_INFINITY, random.nextFloat());
      case DOUBLE ->
          everyday
              ? small / 4.0
              : pick(
                  random,
                  -0.0,
                  Double.NaN,
                  Double.POSITIVE_INFINITY,
                  random.nextInt(100_000) / 1000.0,
                  random.nextGaussian() * 1e12);
      case DECIMAL -> decimal(random, (DataType.Decimal) type, everyday, small);
      case STRING -> text(random, everyday ? 2 : 12);
      case DATE -> LocalDate.ofEpochDay(everyday ? small : random.nextInt(60_000) - 30_000);
      case TIME -> LocalTime.ofSecondOfDay(everyday ? small + 4 : random.nextInt(86_400));
      case TIMESTAMP ->
          Instant.ofEpochMilli(
              everyday ? small * 2500L : random.nextLong(-3_000_000_000_000L, 3_000_000_000_000L));
      case ROW -> {
        Map<String, Object> row = new LinkedHashMap<>();
        ((DataType.Row) type)
            .fields()
            .forEach(part -> row.put(part.name(), value(random, part.type(), nullPercent)));
        yield row;
      }
      case ARRAY -> {
        List<Object> list = new ArrayList<>();
        IntStream.range(0, random.nextInt(3))
            .forEach(i -> list.add(value(random, ((DataType.Array) type).element(), nullPercent)));
        yield list;
      }
      default -> throw new IllegalArgumentException(type.toString());
    };
  }

  @SafeVarargs
  public static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  public static int batchSize(Random random) {
    return pick(random, 1, 2, 7, 64, 65, 1 + random.nextInt(300), 100_000);
  }

  private static String text(Random random, int longest) {
    var text = new StringBuilder();
    for (int left = random.nextInt(longest + 1); left > 0; left--) {
      text.append(pick(random, PIECES));
    }
    return text.toString();
  }

  private static BigDecimal decimal(
      Random random, DataType.Decimal type, boolean everyday, int small) {
    if (everyday) {
      return BigDecimal.valueOf(small * 25L, 2).setScale(type.scale());
    }
    BigInteger limit = BigInteger.TEN.pow(type.precision());
    BigInteger digits =
        pick(
                random,
                limit.subtract(BigInteger.ONE),
                BigInteger.ONE.shiftLeft(63),
                new BigInteger(1 + random.nextInt(127), random))
            .mod(limit);
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
  }
}
