package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Cluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What needs a coordinator, and so fails on one broker with stock settings. */
@WithKafka
class KafkaFeaturesTest {
  private final Cluster cluster;
  private final TestTopics topics;
  private final String topic;
  private final String group = TestTopics.uniqueName("group");

  KafkaFeaturesTest(Cluster cluster, TestTopics topics) {
    this.cluster = cluster;
    this.topics = topics;
    this.topic = topics.create(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"CLASSIC", "CONSUMER"})
  void consumerGroupResumesAtItsCommit(GroupType protocol) throws Exception {
    Cluster member = cluster.with("group.id", group).with("group.protocol", protocol.name());

    for (String value : List.of("first", "second")) {
      topics.send(topic, value);
      try (var consumer = Clients.consumer(member)) {
        consumer.subscribe(List.of(topic));
        assertThat(Clients.poll(consumer::poll, 1)).containsExactly(value);
        consumer.commitSync();
      }
    }
    assertGroupIs(protocol);
  }

  @Test
  void shareGroupDeliversAndAcknowledges() throws Exception {
    topics.send(topic, "job");
    try (var admin = Admin.create(cluster.clientProperties())) {
      var earliest =
          new AlterConfigOp(
              new ConfigEntry("share.auto.offset.reset", "earliest"), AlterConfigOp.OpType.SET);
      var resource = new ConfigResource(ConfigResource.Type.GROUP, group);
      admin.incrementalAlterConfigs(Map.of(resource, List.of(earliest))).all().get();
    }

    try (var consumer =
        new KafkaShareConsumer<>(
            cluster.with("group.id", group).with("fetch.max.wait.ms", "20").clientProperties(),
            new StringDeserializer(),
            new StringDeserializer())) {
      consumer.subscribe(List.of(topic));
      assertThat(Clients.poll(consumer::poll, 1)).containsExactly("job");
      assertThat(consumer.commitSync().values()).singleElement().matches(error -> error.isEmpty());
    }
    assertGroupIs(GroupType.SHARE);
  }

  @Test
  void streamsGroupProcesses(@TempDir Path state) throws Exception {
    String output = topics.create(1);
    topics.send(topic, "hello");
    var topology = new StreamsBuilder();
    topology.stream(topic, Consumed.with(Serdes.String(), Serdes.String()))
        .mapValues(value -> value + "!")
        .to(output);
    var properties = new Properties();
    properties.putAll(cluster.clientProperties());
    properties.put("application.id", group);
    properties.put("group.protocol", "streams");
    properties.put("state.dir", state.toString());
    properties.put("default.value.serde", Serdes.StringSerde.class);

    try (var streams = new KafkaStreams(topology.build(), properties)) {
      streams.start();
      assertThat(Clients.read(cluster, output, 1)).containsExactly("hello!");
      assertGroupIs(GroupType.STREAMS);
    }
  }

  @Test
  void abortedTransactionStaysUnseen() {
    try (var producer =
        new KafkaProducer<>(
            cluster.with("transactional.id", group).clientProperties(),
            new StringSerializer(),
            new StringSerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      var aborted = producer.send(new ProducerRecord<>(topic, "aborted"));
      producer.flush();
      assertThat(aborted).isDone();
      producer.abortTransaction();
      producer.beginTransaction();
      var committed = producer.send(new ProducerRecord<>(topic, "committed"));
      producer.commitTransaction();
      assertThat(committed).isDone();
    }

    assertThat(Clients.read(cluster, topic, 1)).containsExactly("committed");
  }

  private void assertGroupIs(GroupType type) throws Exception {
    try (var admin = Admin.create(cluster.clientProperties())) {
      assertThat(admin.listGroups().all().get())
          .filteredOn(listing -> listing.groupId().equals(group))
          .singleElement()
          .extracting(GroupListing::type)
          .matches(listed -> listed.orElseThrow() == type);
    }
  }
}
