package dev.weir.core.internal.groups;

import dev.weir.core.WeirException;
import dev.weir.core.internal.Access;
import dev.weir.core.internal.Connection;
import dev.weir.core.internal.TopicRequests;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * The logs under some partitions, read in two rounds of parallel requests.
 *
 * @param topics those that exist and that this user may see
 * @param hidden those that this user may not see
 * @param extents those of the partitions that exist and have a leader
 */
record Logs(
    Map<String, TopicDescription> topics, Set<String> hidden, Map<TopicPartition, Log> extents) {

  static Logs under(Connection kafka, Collection<TopicPartition> partitions) {
    var names = new HashSet<String>();
    for (TopicPartition partition : partitions) {
      names.add(partition.topic());
    }
    return of(kafka, names);
  }

  static Logs of(Connection kafka, Set<String> names) {
    var resources = new ArrayList<ConfigResource>();
    for (String name : names) {
      resources.add(resource(name));
    }
    var described = kafka.admin().describeTopics(names).topicNameValues();
    var settings = kafka.admin().describeConfigs(resources).values();
    var logs = new Logs(new HashMap<>(), new HashSet<>(), new HashMap<>());
    for (var topic : described.entrySet()) {
      logs.add(kafka, topic.getKey(), topic.getValue());
    }
    logs.measure(kafka, settings);
    return logs;
  }

  /** The first record at or after a time, in each of these partitions that has one. */
  static Map<TopicPartition, ListOffsetsResultInfo> firstAt(
      Connection kafka, Collection<TopicPartition> partitions, long epochMillis) {
    ListOffsetsResult found =
        kafka.admin().listOffsets(asking(partitions, OffsetSpec.forTimestamp(epochMillis)));
    var firsts = new HashMap<TopicPartition, ListOffsetsResultInfo>();
    partitions.forEach(partition -> firsts.put(partition, answer(kafka, found, partition)));
    firsts.values().removeIf(first -> first.offset() < 0);
    return firsts;
  }

  Optional<Log> find(TopicPartition partition) {
    return Optional.ofNullable(extents.get(partition));
  }

  /** The number of a topic's partitions, or 0 if it cannot be seen. */
  int width(String topic) {
    TopicDescription described = topics.get(topic);
    return described == null ? 0 : described.partitions().size();
  }

  private void add(Connection kafka, String name, KafkaFuture<TopicDescription> described) {
    try {
      Access access = Access.topic(AclOperation.DESCRIBE, name);
      kafka
          .await(described, access, UnknownTopicOrPartitionException.class)
          .ifPresent(topic -> topics.put(name, topic));
    } catch (WeirException e) {
      if (!(e.getCause() instanceof AuthorizationException)) {
        throw e;
      }
      hidden.add(name);
    }
  }

  private void measure(Connection kafka, Map<ConfigResource, KafkaFuture<Config>> settings) {
    // Kafka would wait a minute for a partition that has no leader.
    var led = new ArrayList<TopicPartition>();
    for (TopicDescription topic : topics.values()) {
      for (TopicPartitionInfo partition : topic.partitions()) {
        if (TopicRequests.hasLeader(partition)) {
          led.add(new TopicPartition(topic.name(), partition.partition()));
        }
      }
    }
    var committed = new ListOffsetsOptions(IsolationLevel.READ_COMMITTED);
    var starts = kafka.admin().listOffsets(asking(led, OffsetSpec.earliest()));
    var ends = kafka.admin().listOffsets(asking(led, OffsetSpec.latest()));
    var stables = kafka.admin().listOffsets(asking(led, OffsetSpec.latest()), committed);
    var compactions = new HashMap<String, Log.Compaction>();
    for (String topic : topics.keySet()) {
      compactions.put(topic, compaction(kafka, topic, settings));
    }
    for (TopicPartition partition : led) {
      // The three answers are from slightly different moments.
      long start = answer(kafka, starts, partition).offset();
      long end = Math.max(start, answer(kafka, ends, partition).offset());
      long stable = Math.max(start, Math.min(end, answer(kafka, stables, partition).offset()));
      Log.Compaction compaction = Objects.requireNonNull(compactions.get(partition.topic()));
      extents.put(partition, new Log(start, stable, end, compaction));
    }
  }

  private static Log.Compaction compaction(
      Connection kafka, String topic, Map<ConfigResource, KafkaFuture<Config>> settings) {
    Optional<Config> read =
        kafka.await(
            Objects.requireNonNull(settings.get(resource(topic))),
            Access.topic(AclOperation.DESCRIBE_CONFIGS, topic),
            ApiException.class);
    if (read.isEmpty() || read.get().get(TopicConfig.CLEANUP_POLICY_CONFIG) == null) {
      return Log.Compaction.UNKNOWN;
    }
    String policy = read.get().get(TopicConfig.CLEANUP_POLICY_CONFIG).value();
    return policy.contains(TopicConfig.CLEANUP_POLICY_COMPACT)
        ? Log.Compaction.ON
        : Log.Compaction.OFF;
  }

  private static ListOffsetsResultInfo answer(
      Connection kafka, ListOffsetsResult result, TopicPartition partition) {
    return kafka.await(
        result.partitionResult(partition), Access.topic(AclOperation.DESCRIBE, partition.topic()));
  }

  private static Map<TopicPartition, OffsetSpec> asking(
      Collection<TopicPartition> partitions, OffsetSpec which) {
    var asked = new HashMap<TopicPartition, OffsetSpec>();
    for (TopicPartition partition : partitions) {
      asked.put(partition, which);
    }
    return asked;
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }
}
