package dev.weir.pipeline.internal.source;

import static java.util.stream.Collectors.toMap;
import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;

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
    ListOffsetsResult starts = ask(connection, partitions, OffsetSpec.earliest(), READ_COMMITTED);
    ListOffsetsResult ends = ask(connection, partitions, OffsetSpec.latest(), READ_COMMITTED);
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

  /** The offsets that lie after the ranges' ends because a transaction is still open there. */
  static long heldBack(Connection connection, List<OffsetRange> ranges) {
    List<TopicPartition> partitions = ranges.stream().map(OffsetRange::partition).toList();
    // In this order, records that arrive between the two answers are not mistaken for held back.
    long written = sumOfEnds(connection, partitions, IsolationLevel.READ_UNCOMMITTED);
    long readable = ranges.stream().mapToLong(OffsetRange::end).sum();
    return written == readable || sumOfEnds(connection, partitions, READ_COMMITTED) >= written
        ? 0
        : written - readable;
  }

  private static long sumOfEnds(
      Connection connection, List<TopicPartition> partitions, IsolationLevel isolation) {
    ListOffsetsResult ends = ask(connection, partitions, OffsetSpec.latest(), isolation);
    return partitions.stream()
        .mapToLong(
            partition ->
                connection
                    .await(
                        ends.partitionResult(partition),
                        Access.topic(AclOperation.DESCRIBE, partition.topic()))
                    .offset())
        .sum();
  }

  private static ListOffsetsResult ask(
      Connection connection,
      List<TopicPartition> partitions,
      OffsetSpec which,
      IsolationLevel isolation) {
    return connection
        .admin()
        .listOffsets(
            partitions.stream().collect(toMap(partition -> partition, partition -> which)),
            new ListOffsetsOptions(isolation));
  }
}
