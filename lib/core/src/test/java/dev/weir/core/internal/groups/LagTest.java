package dev.weir.core.internal.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Group;
import dev.weir.core.RecordCount;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class LagTest {
  private final Group earlier = group(0, 100, 1_100);

  @Test
  void aGroupCatchesUpAtTheRateThatItGains() {
    assertThat(group(10, 400, 1_200).paceSince(earlier))
        .contains(new Group.Pace(30, 10, Optional.of(Duration.ofSeconds(40))));
    assertThat(group(10, 1_100, 1_100).paceSince(earlier))
        .contains(new Group.Pace(100, 0, Optional.of(Duration.ZERO)));
  }

  @Test
  void oneThatOnlyKeepsUpNeverDoes() {
    assertThat(group(10, 200, 1_200).paceSince(earlier))
        .contains(new Group.Pace(10, 10, Optional.empty()));
  }

  @Test
  void aResetIsNoPace() {
    assertThat(group(10, 0, 1_200).paceSince(earlier)).isEmpty();
  }

  @Test
  void aRecordFromTheFutureHasNoAge() {
    assertThat(Lag.age(new RecordCount(1, true), OptionalLong.of(5_000), Instant.EPOCH))
        .contains(Duration.ZERO);
  }

  private static Group group(long second, long offset, long end) {
    var partition =
        new Group.Partition(
            new TopicPartition("orders", 0),
            OptionalLong.of(offset),
            OptionalLong.of(0),
            OptionalLong.of(end),
            Optional.of(new RecordCount(end - offset, true)),
            Optional.empty(),
            List.of());
    return new Group(
        new Group.Summary("billing", Group.Type.CONSUMER, "classic", GroupState.STABLE),
        Instant.ofEpochSecond(second),
        OptionalInt.empty(),
        Optional.empty(),
        Optional.empty(),
        List.of(partition),
        List.of());
  }
}
