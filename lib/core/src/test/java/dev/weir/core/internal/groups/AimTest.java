package dev.weir.core.internal.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.RecordCount;
import dev.weir.core.Reset;
import dev.weir.core.ResetPlan;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AimTest {
  private static final TopicPartition PARTITION = new TopicPartition("orders", 0);
  private static final Log LOG = new Log(10, 20, 20, Log.Compaction.OFF);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -5                  | 10 | ''
          5                   | 20 | ''
          -6                  | 10 | offset 9 was removed by retention, so it goes to the earliest offset
          -16                 | 10 | offset -1 is out of range, so it goes to the earliest offset
          9223372036854775807 | 20 | offset 9223372036854775822 is out of range, so it goes to the end
          """)
  void aShiftStaysInTheLogAndSaysWhy(long shift, long offset, String note) {
    assertThat(Aim.of(new Reset.Shift(shift), PARTITION, LOG, Position.at(15, ""), null))
        .isEqualTo(new Aim(OptionalLong.of(offset), note, !note.isEmpty()));
  }

  @ParameterizedTest
  @CsvSource({
    "8, 10, 2 records,         0 records",
    "5, 10, 5 records,         0 records",
    "5, 12, 3 records,         0 records",
    "5, 16, at most 3 records, at most 4 records",
    "5, 20, 0 records,         5 records",
    "0, 16, 4 records,         0 records"
  })
  void whatAShareGroupFinishedPastItsOffsetIsCounted(
      long lag, long to, String again, String skipped) {
    var old = new Position(12, "", OptionalLong.of(lag));

    ResetPlan.Move move =
        Aim.at(to, "").move(PARTITION, LOG, old, new RecordCount(Math.abs(to - 12), true));

    assertThat(move.readAgain()).hasToString(again);
    assertThat(move.skipped()).hasToString(skipped);
  }
}
