package dev.weir.queue.internal.inspect;

import dev.weir.core.internal.Access;
import dev.weir.core.internal.Connection;
import dev.weir.queue.internal.format.Place;
import dev.weir.queue.internal.format.QueueNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.SharePartitionOffsetInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;

/** Deletes the records that Weir's own topics no longer need. Nothing else ever removes them. */
public final class Trimmer {
  private Trimmer() {}

  /** Trims the retry topic and the delay levels up to their groups' positions. */
  public static void trimJobs(Connection kafka, QueueNames names) {
    var group = new GroupView(kafka, names);
    deleteBefore(kafka, names.delay(), group.delayPositions());
    SharePartitionOffsetInfo position = group.positions().get(names.retry());
    if (position != null) {
      trimRetries(kafka, names, position.startOffset());
    }
  }

  /** A record in the net keeps its original, which alone has the job's id and headers. */
  static void trimRetries(Connection kafka, QueueNames names, long finishedBefore) {
    try (var logs = new LogReader(kafka)) {
      long needed =
          new Net(kafka, logs, names)
              .sources().stream()
                  .filter(source -> source.topicPartition().equals(names.retry()))
                  .mapToLong(Place::offset)
                  .reduce(finishedBefore, Math::min);
      deleteBefore(kafka, names.retry().topic(), Map.of(names.retry(), needed));
    }
  }

  static void trimLetters(Connection kafka, LogReader logs, QueueNames names) {
    for (LetterIndex index :
        List.of(DeadLog.index(kafka, logs, names), new Net(kafka, logs, names).index())) {
      deleteBefore(kafka, index.log().topic(), Map.of(index.log(), index.firstNeeded()));
    }
  }

  static void deleteBefore(Connection kafka, String topic, Map<TopicPartition, Long> offsets) {
    var deletions = new HashMap<TopicPartition, RecordsToDelete>();
    Offsets.starts(kafka, topic)
        .forEach(
            (partition, start) -> {
              long offset = offsets.getOrDefault(partition, 0L);
              if (offset > start) {
                deletions.put(partition, RecordsToDelete.beforeOffset(offset));
              }
            });
    if (!deletions.isEmpty()) {
      kafka.await(
          kafka.admin().deleteRecords(deletions).all(), Access.topic(AclOperation.DELETE, topic));
    }
  }
}
