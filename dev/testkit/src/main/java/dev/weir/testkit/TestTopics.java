package dev.weir.testkit;

import dev.weir.core.Cluster;
import dev.weir.core.WeirException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Makes topics for tests and fills them. Any thread may call it. {@link WithKafka} closes the one
 * it injects; close one from {@link #on} yourself.
 */
public final class TestTopics implements AutoCloseable {
  private static final Duration READY_TIMEOUT = Duration.ofSeconds(30);

  private final Admin admin;
  private final Producer<String, String> producer;

  private TestTopics(Cluster cluster) {
    admin = Admin.create(cluster.with("retry.backoff.ms", "10").clientProperties());
    producer =
        new KafkaProducer<>(
            cluster.clientProperties(), new StringSerializer(), new StringSerializer());
  }

  public static TestTopics on(Cluster cluster) {
    return new TestTopics(cluster);
  }

  /**
   * A name that no other test has, for a topic, a group or a transactional id. What it adds to the
   * prefix needs no quotes in SQL.
   */
  public static String uniqueName(String prefix) {
    return prefix + "_" + Long.toHexString(UUID.randomUUID().getLeastSignificantBits());
  }

  /**
   * Creates a topic, waits until every partition has a leader that serves, and returns its name.
   */
  public String create(int partitions) {
    return create(partitions, Map.of());
  }

  /** As {@link #create(int)}, with topic settings such as {@code cleanup.policy}. */
  public String create(int partitions, Map<String, String> settings) {
    String name = uniqueName("topic");
    var topic = new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(settings);
    result(admin.createTopics(List.of(topic)).all(), "create " + name);
    awaitLeaders(name, partitions);
    return name;
  }

  /** Sends records with these values and no keys, and waits until all are stored. */
  public void send(String topic, String... values) {
    send(
        Arrays.stream(values)
            .map(value -> new ProducerRecord<String, String>(topic, value))
            .toList());
  }

  /** Sends the records in order, and waits until all are stored. */
  public void send(List<ProducerRecord<String, String>> records) {
    var sent = records.stream().map(producer::send).toList();
    producer.flush();
    sent.forEach(stored -> result(stored, "send a record"));
  }

  /** Whether the topic exists. Asking does not create it. */
  public boolean exists(String topic) {
    return result(admin.listTopics().names(), "list topics").contains(topic);
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }

  /** Only a leader that has opened its log can tell the end offset. */
  private void awaitLeaders(String topic, int partitions) {
    var ends = new HashMap<TopicPartition, OffsetSpec>();
    for (int partition = 0; partition < partitions; partition++) {
      ends.put(new TopicPartition(topic, partition), OffsetSpec.latest());
    }
    long deadlineNanos = System.nanoTime() + READY_TIMEOUT.toNanos();
    while (true) {
      try {
        result(admin.listOffsets(ends).all(), "reach the leaders of " + topic);
        return;
      } catch (WeirException e) {
        if (!(e.getCause() instanceof RetriableException) || System.nanoTime() > deadlineNanos) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
      }
    }
  }

  private static <T> T result(Future<T> future, String attempt) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw new WeirException("Could not " + attempt + ": " + e.getMessage(), e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WeirException("Interrupted while trying to " + attempt + ".", e);
    }
  }
}
