package dev.weir.core.internal.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.RecordCount;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TallyTest {
  @Test
  void aCountIsNeverTooLowAndIsRightWhereItSaysSo() {
    var random = new Random(7);
    for (int round = 0; round < 500; round++) {
      int end = random.nextInt(2_000);
      int from = random.nextInt(end + 1);
      boolean gaps = random.nextBoolean();
      long[] offsets =
          LongStream.range(from, end).filter(each -> !gaps || random.nextInt(3) > 0).toArray();
      var log = new Log(0, end, end, gaps ? Log.Compaction.UNKNOWN : Log.Compaction.OFF);
      var tally = new Tally(log, from, end, true);

      for (int i = 0; i < offsets.length && tally.wantsMore(); i++) {
        tally.add(offsets[i], 0, round);
        tally.reach(i + 1 < offsets.length ? offsets[i] + 1 : end);
      }

      RecordCount count = tally.count();
      assertThat(count.records()).isBetween((long) offsets.length, (long) end - from);
      assertThat(count.exact() || gaps).isTrue();
      assertThat(!count.exact() || count.records() == offsets.length).isTrue();
    }
  }
}
