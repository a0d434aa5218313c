package dev.weir.tools;

import static dev.weir.testkit.TestTopics.uniqueName;
import static org.awaitility.Awaitility.await;

import dev.weir.core.Cluster;
import dev.weir.core.Group;
import dev.weir.core.Groups;
import dev.weir.testkit.TestTopics;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.ShareConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;

/** A new group for each test, which is set up and inspected with Kafka's own clients. */
abstract class GroupFixture {
  /** The record at offset N is stamped N minutes after this. */
  final Instant start = Instant.ofEpochSecond(Instant.now().getEpochSecond() - 3_600);

  final Cluster cluster;
  final TestTopics topics;
  final Admin admin;
  final Groups groups;
  final String group = uniqueName("group");

  GroupFixture(Cluster cluster, TestTopics topics) {
    this.cluster = cluster;
    this.topics = topics;
    this.admin = Admin.create(cluster.clientProperties());
    this.groups = Groups.on(cluster);
  }

  @AfterEach
  void closeClients() {
    groups.close();
    admin.close();
  }

  static ConditionFactory soon() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(40));
  }

  static <T> T result(KafkaFuture<T> future) {
    return future.toCompletionStage().toCompletableFuture().join();
  }

  /** A topic with this many records in each partition. */
  String topicOf(int... sizes) {
    String topic = topics.create(sizes.length);
    for (int partition = 0; partition < sizes.length; partition++) {
      fill(topic, partition, sizes[partition]);
    }
    return topic;
  }

  void fill(String topic, int partition, int size) {
    topics.send(
        IntStream.range(0, size)
            .mapToObj(
                n ->
                    new ProducerRecord<>(
                        topic,
                        partition,
                        start.plusSeconds(60L * (n % 60)).toEpochMilli(),
                        "k",
                        "v" + n))
            .toList());
  }

  /** Commits these offsets for the first partitions. */
  void commit(String topic, long... offsets) {
    var commits = new HashMap<TopicPartition, OffsetAndMetadata>();
    for (int partition = 0; partition < offsets.length; partition++) {
      commits.put(new TopicPartition(topic, partition), new OffsetAndMetadata(offsets[partition]));
    }
    result(admin.alterConsumerGroupOffsets(group, commits).all());
  }

  Map<Integer, Long> committed(String topic) {
    var offsets = new HashMap<Integer, Long>();
    result(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, at) -> {
              if (partition.topic().equals(topic)) {
                offsets.put(partition.partition(), at.offset());
              }
            });
    return offsets;
  }

  void expire(String topic, long before) {
    var first = new TopicPartition(topic, 0);
    result(admin.deleteRecords(Map.of(first, RecordsToDelete.beforeOffset(before))).all());
  }

  /** The marker is written after the commit has returned. */
  void awaitEnd(String topic, long end) {
    var first = new TopicPartition(topic, 0);
    soon()
        .until(
            () ->
                result(admin.listOffsets(Map.of(first, OffsetSpec.latest())).partitionResult(first))
                        .offset()
                    == end);
  }

  Producer<String, String> transactional() {
    var producer =
        new KafkaProducer<>(
            cluster.with("transactional.id", uniqueName("tx")).clientProperties(),
            new StringSerializer(),
            new StringSerializer());
    producer.initTransactions();
    return producer;
  }

  /** A member that has joined, and holds partitions until it is closed. */
  Consumer<String, String> member(String topic, String protocol) {
    var consumer =
        new KafkaConsumer<>(
            asMember()
                .with("group.protocol", protocol)
                .with("enable.auto.commit", "false")
                .clientProperties(),
            new StringDeserializer(),
            new StringDeserializer());
    consumer.subscribe(List.of(topic));
    soon()
        .until(
            () -> {
              consumer.poll(Duration.ofMillis(20));
              return !consumer.assignment().isEmpty();
            });
    return consumer;
  }

  /** A member of a share group that starts at the earliest record, and takes four at a time. */
  ShareConsumer<String, String> worker(String topic) {
    var earliest =
        new AlterConfigOp(
            new ConfigEntry("share.auto.offset.reset", "earliest"), AlterConfigOp.OpType.SET);
    var resource = new ConfigResource(ConfigResource.Type.GROUP, group);
    result(admin.incrementalAlterConfigs(Map.of(resource, List.of(earliest))).all());
    var worker =
        new KafkaShareConsumer<>(
            asMember()
                .with("share.acknowledgement.mode", "explicit")
                .with("share.acquire.mode", "record_limit")
                .with("max.poll.records", "4")
                .clientProperties(),
            new StringDeserializer(),
            new StringDeserializer());
    worker.subscribe(List.of(topic));
    return worker;
  }

  static Iterable<ConsumerRecord<String, String>> take(ShareConsumer<String, String> worker) {
    return soon().until(() -> worker.poll(Duration.ofMillis(50)), batch -> !batch.isEmpty());
  }

  /** Acknowledges this many batches, and leaves the group. */
  void work(String topic, int batches) {
    try (var worker = worker(topic)) {
      for (int i = 0; i < batches; i++) {
        take(worker).forEach(worker::acknowledge);
        worker.commitSync();
      }
    }
    describedWhen(seen -> seen.members().orElseThrow().isEmpty());
  }

  Group describedWhen(Predicate<Group> condition) {
    soon().until(() -> groups.list().stream().anyMatch(each -> each.name().equals(group)));
    return soon().until(() -> groups.describe(group), condition);
  }

  private Cluster asMember() {
    return cluster
        .with("group.id", group)
        .with("client.id", "till")
        .with("fetch.max.wait.ms", "20");
  }
}
