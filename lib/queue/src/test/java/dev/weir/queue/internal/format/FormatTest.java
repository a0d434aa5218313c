package dev.weir.queue.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class FormatTest {
  private static final long WEEK_MILLIS = 604_800_000;

  @Property(seed = "4")
  void aDelayedJobLeavesTheLevelsExactlyWhenItIsDue(
      @ForAll @LongRange(min = 1, max = WEEK_MILLIS) long dueMillis) {
    long nowMillis = 0;
    int hops = 0;
    for (; nowMillis < dueMillis; hops++) {
      int level = DelayLevels.levelFor(dueMillis - nowMillis);
      long waitMillis = DelayLevels.leavesAt(level, nowMillis, dueMillis) - nowMillis;
      if (level > 0) {
        // Or it would be ready before the jobs ahead of it in the level.
        assertThat(waitMillis).isEqualTo(DelayLevels.SHORTEST_WAIT_MILLIS << level);
      }
      nowMillis += waitMillis;
    }
    assertThat(nowMillis).isEqualTo(dueMillis);
    assertThat(hops).isLessThanOrEqualTo(DelayLevels.COUNT + 1 + (int) (dueMillis / 8_192_000));
  }

  @Test
  void aDelayIsRoundedUpAndNeverOverflows() {
    assertThat(DelayLevels.dueAfter(10, Duration.ofNanos(1))).isEqualTo(11);
    assertThat(DelayLevels.dueAfter(10, ofSeconds(Long.MIN_VALUE))).isEqualTo(10);
    assertThat(DelayLevels.dueAfter(10, ofSeconds(Long.MAX_VALUE))).isGreaterThan(WEEK_MILLIS);
  }

  @Test
  void namesAreLegalAndNeverShared() {
    assertThat(new QueueNames("weir.", "orders", "chefs").retry().topic())
        .isEqualTo("weir.queue.orders.chefs.retry.v1");
    assertThat(
            Stream.of(
                new QueueNames("weir.", "a.b", "c"),
                new QueueNames("weir.", "a", "b.c"),
                new QueueNames("weir.", "a", "b-c"),
                new QueueNames("weir.", "a", "b c"),
                new QueueNames("p".repeat(64), "t".repeat(249), "é".repeat(300)),
                new QueueNames("p".repeat(64), "t".repeat(248), "é".repeat(300))))
        .map(QueueNames::delay)
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[\\w.-]{1,249}"));
  }

  @Test
  void theHeadersOfACopyAreTheDocumentedOnes() {
    var names = new QueueNames("weir.", "orders", "chefs");
    var record = new ConsumerRecord<byte[], byte[]>("orders", 2, 7, null, null);
    JobHeaders.put(record.headers(), "trace", "t1");
    JobHeaders.put(record.headers(), JobHeaders.ATTEMPTS, 4);
    var job = new StoredJob(record, names);

    assertThat(job.tally()).as("a history in the main topic").isEqualTo(Tally.NONE);
    assertThat(job.toRetry(names, new Tally(2, 1), 5_000, 1_000).headers())
        .map(header -> header.key() + "=" + new String(header.value(), UTF_8))
        .containsExactly(
            "trace=t1",
            "weir.job.format=1",
            "weir.job.origin=orders:2:7",
            "weir.job.timestamp=-1",
            "weir.job.attempts=2",
            "weir.job.crashes=1",
            "weir.job.due=5000");
    JobHeaders.put(record.headers(), JobHeaders.FORMAT, 2);
    assertThat(new StoredJob(record, names).defect()).contains("Upgrade");
  }
}
