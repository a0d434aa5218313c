package dev.weir.pipeline.internal.source;

import static java.util.stream.Collectors.toMap;

import dev.weir.core.internal.Access;
import dev.weir.core.internal.Connection;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;

/** Asks the leaders where their logs start, and where their committed records end. */
final class LogRanges {
  private LogRanges() {}

  static List<OffsetRange> of(Connection connection, List<TopicPartition> partitions) {
    ListOffsetsResult starts = ask(connection, partitions, OffsetSpec.earliest());
    ListOffsetsResult ends = ask(connection, partitions, OffsetSpec.latest());
    var ranges = new ArrayList<OffsetRange>();
    for (TopicPartition partition : partitions) {
      Access access = Access.topic(AclOperation.DESCRIBE, partition.topic());
      long start = connection.await(starts.partitionResult(partition), access).offset();
      long end = connection.await(ends.partitionResult(partition), access).offset();
      // Retention can move the start between the two answers.
      ranges.add(new OffsetRange(partition, start, Math.max(start, end)));
    }
    return List.copyOf(ranges);
  }

  private static ListOffsetsResult ask(
      Connection connection, List<TopicPartition> partitions, OffsetSpec which) {
    return connection
        .admin()
        .listOffsets(
            partitions.stream().collect(toMap(partition -> partition, partition -> which)),
            new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
  }
}
