package dev.weir.columnar.internal.text;

import static dev.weir.columnar.internal.text.NumberTextTest.utf8;
import static dev.weir.columnar.internal.text.NumberTextTest.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.columnar.internal.value.Ticks;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2001-01-03                        | 2001-01-03 00:00:00        | 0
          2001/1/3 7:05                     | 2001-01-03 07:05:00        | 0
          2001.01.03 07:05:09,50            | 2001-01-03 07:05:09.500    | 1
          2024-02-29t23:59:59.1234567891z   | 2024-02-29 23:59:59.123456 | 10
          1969-12-31 23:59:59.000001 UTC    | 1969-12-31 23:59:59.000001 | 6
          2001-01-03T00:00:00+01            | 2001-01-02 23:00:00        | 0
          2001-01-03T00:00-05:30            | 2001-01-03 05:30:00        | 0
          2001-01-03 00:00:00.000 +0545     | 2001-01-02 18:15:00        | 0
          """)
  void readsYearFirstSpellings(String text, String expected, int fractionDigits) {
    long ticks = TimeText.parseTimestamp(utf8(text), 0, text.length(), 6);
    assertThat(written(into -> TimeText.appendSql(ticks, 6, into))).isEqualTo(expected);
    int day = TimeText.parseDate(utf8(text), 0, text.length());
    assertThat(written(into -> TimeText.appendDate(day, into)))
        .isEqualTo(expected.substring(0, 10));
    assertThat(TimeText.fractionDigits(utf8(text), 0, text.length())).isEqualTo(fractionDigits);
  }

  @ParameterizedTest
  @CsvSource({
    "03/04/2026, ambiguous",
    "3.4.26 10:00, ambiguous",
    "'', not a date",
    "2024-1, not a date",
    "2024-01/05, not a date",
    "2023-02-29, does not exist",
    "2023-13-01, does not exist",
    "2023-01-01T, not a time",
    "2023-01-01 10, not a time",
    "2023-01-01 24:00, not a time",
    "2023-01-01 10:60, not a time",
    "2023-01-01 10:00.5, not a time",
    "2023-01-01 10:00:00., not a time",
    "2023-01-01 10:00 PM, not a time",
    "2023-01-01 10:00+1, not a time",
    "2023-01-01 10:00+19:00, not a time",
    "2300-01-01, does not fit TIMESTAMP(9)"
  })
  void saysWhatIsWrong(String text, String complaint) {
    assertThatThrownBy(() -> TimeText.parseTimestamp(utf8(text), 0, text.length(), 9))
        .hasMessageContaining(complaint);
  }

  @Test
  void readsATimeOfDay() {
    long nanos = TimeText.parseTime(utf8("7:05:09.25"), 0, 10);
    assertThat(written(into -> TimeText.appendTime(nanos, into))).isEqualTo("07:05:09.250");
    assertThatThrownBy(() -> TimeText.parseTime(utf8("7"), 0, 1))
        .hasMessageContaining("not a time of day");
  }

  @Test
  void writesAsTheJdkDoesAndReadsItBack() {
    var random = new Random(3);
    for (int i = 0; i < 20_000; i++) {
      int precision = 3 * random.nextInt(1, 4);
      long ticks = random.nextLong() >> random.nextInt(64);
      String text = written(into -> TimeText.appendIso(ticks, precision, into));
      assertThat(text).isEqualTo(Ticks.toInstant(ticks, precision).toString());
      if (Character.isDigit(text.charAt(0))) {
        assertThat(TimeText.parseTimestamp(utf8(text), 0, text.length(), precision))
            .isEqualTo(ticks);
      }
    }
  }
}
