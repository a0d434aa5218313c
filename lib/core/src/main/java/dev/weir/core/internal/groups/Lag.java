package dev.weir.core.internal.groups;

import dev.weir.core.Group;
import dev.weir.core.RecordCount;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;

/** The arithmetic of lag. */
public final class Lag {
  private Lag() {}

  /** A share group's broker knows what is acknowledged, and the tally knows what is a marker. */
  static RecordCount of(Group.Type type, Position position, Log log, RecordCount counted) {
    if (type != Group.Type.SHARE) {
      return counted;
    }
    if (position.unfinished().isEmpty()) {
      return new RecordCount(counted.records(), false);
    }
    boolean noGaps = counted.records() == log.end() - position.offset();
    long least = Math.min(counted.records(), position.unfinished().getAsLong());
    return new RecordCount(least, counted.exact() && (noGaps || position.finishedAhead(log) == 0));
  }

  /** A producer's clock may be ahead of this one, but no age is negative. */
  static Optional<Duration> age(RecordCount lag, OptionalLong firstTimestamp, Instant now) {
    if (lag.records() == 0) {
      return Optional.of(Duration.ZERO);
    }
    return firstTimestamp.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Duration.ofMillis(Math.max(0, now.toEpochMilli() - firstTimestamp.getAsLong())));
  }

  public static Optional<RecordCount> total(List<Group.Partition> partitions) {
    RecordCount total = RecordCount.NONE;
    for (Group.Partition partition : partitions) {
      if (partition.lag().isPresent()) {
        total = total.plus(partition.lag().get());
      } else if (!isEmpty(partition)) {
        return Optional.empty();
      }
    }
    return partitions.isEmpty() ? Optional.empty() : Optional.of(total);
  }

  static boolean isEmpty(Group.Partition partition) {
    return partition.endOffset().isPresent()
        && partition.endOffset().equals(partition.startOffset());
  }

  public static Optional<Group.Pace> pace(Group earlier, Group later) {
    var before = new HashMap<TopicPartition, Group.Partition>();
    earlier.partitions().forEach(partition -> before.put(partition.id(), partition));
    long consumed = 0;
    long produced = 0;
    long waiting = 0;
    boolean compared = false;
    for (Group.Partition now : later.partitions()) {
      Group.Partition then = before.get(now.id());
      if (then != null && then.lag().isPresent() && now.lag().isPresent()) {
        if (now.offset().orElseThrow() < then.offset().orElseThrow()) {
          return Optional.empty();
        }
        consumed += progress(later, now) - progress(earlier, then);
        produced += now.endOffset().orElseThrow() - then.endOffset().orElseThrow();
        if (now.lag().get().records() > 0) {
          waiting += now.endOffset().orElseThrow() - progress(later, now);
        }
        compared = true;
      }
    }
    long millis = Duration.between(earlier.seenAt(), later.seenAt()).toMillis();
    if (!compared || millis <= 0) {
      return Optional.empty();
    }
    return Optional.of(
        new Group.Pace(
            Math.max(0, consumed) * 1000.0 / millis,
            produced * 1000.0 / millis,
            timeToCatchUp(waiting, consumed - produced, millis)));
  }

  private static Optional<Duration> timeToCatchUp(long waiting, long gained, long inMillis) {
    if (waiting == 0) {
      return Optional.of(Duration.ZERO);
    }
    return gained <= 0
        ? Optional.empty()
        : Optional.of(Duration.ofMillis(Math.round((double) waiting / gained * inMillis)));
  }

  /** A share group's offset trails what it has done, and its lag does not. */
  private static long progress(Group group, Group.Partition partition) {
    return group.summary().type() == Group.Type.SHARE
        ? partition.endOffset().orElseThrow() - partition.lag().orElseThrow().records()
        : partition.offset().orElseThrow();
  }
}
