package dev.weir.columnar.internal.operator;

import static dev.weir.columnar.DataType.field;
import static dev.weir.columnar.internal.operator.Samples.SCHEMA;
import static dev.weir.columnar.internal.operator.Samples.pick;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.columnar.DataType;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class SortingTest {
  private static final DataType.Row NUMBERS = DataType.row(field("n", DataType.BIGINT));

  @Property(tries = 120, seed = "13", shrinking = ShrinkingMode.OFF)
  void equalsAStableSortAtAnyBatchSize(@ForAll long seed) {
    var random = new Random(seed);
    List<SortKey> keys =
        Stream.generate(
                () ->
                    new SortKey(
                        random.nextInt(Samples.FIRST_NESTED),
                        random.nextBoolean(),
                        random.nextBoolean()))
            .limit(1 + random.nextInt(3))
            .toList();
    long wanted = pick(random, 0L, 1L, 40L, 300L, Sorting.ALL_ROWS);
    List<List<Object>> input = Samples.rows(random, pick(random, 0, 5, 1200));

    Driver actual =
        new Driver()
            .run(
                SCHEMA,
                input,
                Samples.batchSize(random),
                context -> new Sorting(SCHEMA, keys, wanted, context));

    var order =
        keys.stream().map(SortingTest::reference).reduce(Comparator::thenComparing).orElseThrow();
    assertThat(actual.rows).isEqualTo(input.stream().sorted(order).limit(wanted).toList());
  }

  @Property(tries = 100, seed = "14", shrinking = ShrinkingMode.OFF)
  void aLimitTakesTheSameRowsAtAnyBatchSize(@ForAll long seed) {
    var random = new Random(seed);
    long offset = pick(random, 0L, 0L, 7L, 64L, 500L);
    long count = pick(random, 0L, 1L, 64L, Long.MAX_VALUE);
    List<List<Object>> input = Samples.rows(random, 150);

    Driver actual =
        new Driver()
            .run(
                SCHEMA,
                input,
                Samples.batchSize(random),
                context -> new Limiting(SCHEMA, offset, count, context));

    assertThat(actual.rows).isEqualTo(input.stream().skip(offset).limit(count).toList());
  }

  @Test
  void theTopRowsFitABudgetThatAllRowsDoNot() {
    assertThat(highestOfRisingNumbers(2).rows).containsExactly(List.of(49_999L), List.of(49_998L));
    assertThatThrownBy(() -> highestOfRisingNumbers(Sorting.ALL_ROWS))
        .hasMessageStartingWith("ORDER BY n needs")
        .hasNoSuppressedExceptions();
  }

  private static Driver highestOfRisingNumbers(long wanted) {
    List<List<Object>> input = LongStream.range(0, 50_000).mapToObj(List::<Object>of).toList();
    return new Driver(32 << 10)
        .run(
            NUMBERS,
            input,
            1000,
            context -> new Sorting(NUMBERS, List.of(new SortKey(0, true, false)), wanted, context));
  }

  private static Comparator<List<Object>> reference(SortKey key) {
    Comparator<Object> rising = Reference::compare;
    Comparator<Object> values = key.descending() ? rising.reversed() : rising;
    return Comparator.comparing(
        row -> row.get(key.column()),
        key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
  }
}
