package dev.weir.core;

import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * Where to move a group, for {@link Groups#preview}. Unless topics or partitions are chosen, it
 * covers each partition that the group has an offset in, or that {@link Offsets} lists.
 *
 * @param topics those whose every partition moves
 * @param typeIfNew the type to give a group that does not exist, which is an error otherwise
 */
public record Reset(
    String group,
    Target target,
    Set<String> topics,
    Set<TopicPartition> partitions,
    Optional<Group.Type> typeIfNew) {

  /** A place in each partition. One outside the log becomes the nearer end of the log. */
  public sealed interface Target {}

  /** CURRENT keeps each offset, and gives the latest to a partition that has none. */
  public enum Place implements Target {
    EARLIEST,
    LATEST,
    CURRENT
  }

  public record Offset(long offset) implements Target {}

  /** The first record with this timestamp or a later one, else the end. */
  public record Time(Instant time) implements Target {}

  /** Forward from the group's offset, or back if negative. */
  public record Shift(long offsets) implements Target {}

  public record Offsets(Map<TopicPartition, Long> offsets) implements Target {
    public Offsets {
      offsets = Map.copyOf(offsets);
    }
  }

  public Reset {
    topics = Set.copyOf(topics);
    partitions = Set.copyOf(partitions);
  }

  public static Reset of(String group, Target target) {
    return new Reset(group, target, Set.of(), Set.of(), Optional.empty());
  }

  /** A copy that also chooses all partitions of this topic. */
  public Reset withTopic(String topic) {
    return new Reset(group, target, union(topics, List.of(topic)), partitions, typeIfNew);
  }

  /** A copy that also chooses this partition. */
  public Reset withPartition(String topic, int partition) {
    var more = List.of(new TopicPartition(topic, partition));
    return new Reset(group, target, topics, union(partitions, more), typeIfNew);
  }

  /** A copy that creates a consumer or share group if there is none of this name. */
  public Reset creating(Group.Type type) {
    return new Reset(group, target, topics, partitions, Optional.of(type));
  }

  private static <T> Set<T> union(Set<T> some, Collection<T> more) {
    var all = new HashSet<>(some);
    all.addAll(more);
    return all;
  }
}
