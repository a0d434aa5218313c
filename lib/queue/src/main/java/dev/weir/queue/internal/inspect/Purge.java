package dev.weir.queue.internal.inspect;

import dev.weir.core.WeirException;
import dev.weir.core.internal.Connection;
import dev.weir.queue.internal.format.QueueNames;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/** Drops a group's waiting and delayed jobs. */
public final class Purge {
  private Purge() {}

  public static long run(Connection kafka, QueueNames names) {
    kafka.describe(names.topic());
    var group = new GroupView(kafka, names);
    if (!group.members().isEmpty()) {
      throw hasWorkers(names);
    }
    try (var logs = new LogReader(kafka)) {
      var backlog = new Backlog(kafka, logs, names);
      List<Span> spans = backlog.spans();
      long jobs = backlog.count(spans).jobs() + backlog.parked().jobs();
      Map<TopicPartition, Long> ends =
          spans.stream().collect(Collectors.toMap(Span::partition, Span::end));
      Map<TopicPartition, Long> delayEnds = Offsets.ends(kafka, names.delay());
      if (!group.moveTo(ends)) {
        throw hasWorkers(names);
      }
      Trimmer.deleteBefore(kafka, names.delay(), delayEnds);
      Trimmer.trimRetries(kafka, names, ends.getOrDefault(names.retry(), 0L));
      return jobs;
    }
  }

  private static WeirException hasWorkers(QueueNames names) {
    return new WeirException(
        ("Group '%s' has workers, and Kafka moves only a group that has none. Nothing was purged."
                + " Stop them first. One that was killed counts for up to a minute.")
            .formatted(names.group()));
  }
}
