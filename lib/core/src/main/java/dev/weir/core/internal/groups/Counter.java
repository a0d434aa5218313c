package dev.weir.core.internal.groups;

import dev.weir.core.Group;
import dev.weir.core.internal.Access;
import dev.weir.core.internal.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.admin.DescribeProducersResult;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads just enough records to fill in tallies, outside any group. What it cannot read in time
 * stays an upper bound. For use by one thread.
 */
final class Counter {
  private static final Logger LOG = LoggerFactory.getLogger(Counter.class);
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration CLOSE_LIMIT = Duration.ofMillis(500);

  private final Connection kafka;
  private final boolean committedOnly;
  private final Map<TopicPartition, Tally> tallies = new HashMap<>();

  /** By default, a share group also gets the records of open and aborted transactions. */
  Counter(Connection kafka, Group.Type type) {
    this.kafka = kafka;
    this.committedOnly = type != Group.Type.SHARE;
  }

  /** Asks for the one range of a partition that {@link #run} is to count. */
  void want(TopicPartition partition, Log log, long from, long until) {
    tallies.put(partition, new Tally(log, from, until, committedOnly));
  }

  Map<TopicPartition, Tally> run() {
    var open = new HashMap<>(tallies);
    open.values().removeIf(tally -> !tally.wantsMore());
    if (!open.isEmpty()) {
      Consumer<byte[], byte[]> consumer = kafka.consumer(Map.of(), settings());
      try {
        read(consumer, open);
        markTransactional();
      } catch (InterruptException e) {
        throw kafka.explain(e, Access.cluster(AclOperation.READ));
      } catch (KafkaException e) {
        LOG.debug("Cannot read the records to count, so some counts are upper bounds", e);
      } finally {
        consumer.close(CloseOptions.timeout(CLOSE_LIMIT));
      }
    }
    return tallies;
  }

  private Map<String, Object> settings() {
    return Map.ofEntries(
        Map.entry("isolation.level", committedOnly ? "read_committed" : "read_uncommitted"),
        Map.entry("auto.offset.reset", "none"),
        Map.entry("fetch.max.wait.ms", 0),
        Map.entry("fetch.max.bytes", 4 << 20),
        Map.entry("max.partition.fetch.bytes", 16 << 10),
        Map.entry("max.poll.records", 100),
        Map.entry("interceptor.classes", ""),
        Map.entry("metric.reporters", ""),
        Map.entry("enable.metrics.push", false));
  }

  private void read(Consumer<byte[], byte[]> consumer, Map<TopicPartition, Tally> open) {
    consumer.assign(Set.copyOf(open.keySet()));
    open.forEach((partition, tally) -> consumer.seek(partition, tally.position()));
    long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
    while (!open.isEmpty() && System.nanoTime() - deadlineNanos < 0) {
      var done = new ArrayList<TopicPartition>();
      try {
        take(consumer.poll(POLL), open, done);
      } catch (TopicAuthorizationException e) {
        open.forEach(
            (partition, tally) -> {
              if (e.unauthorizedTopics().contains(partition.topic())) {
                tally.deny();
                done.add(partition);
              }
            });
      } catch (OffsetOutOfRangeException e) {
        done.addAll(e.partitions()); // Retention has just removed them.
      }
      done.forEach(open::remove);
      consumer.pause(done);
    }
  }

  private static void take(
      ConsumerRecords<byte[], byte[]> records,
      Map<TopicPartition, Tally> open,
      List<TopicPartition> done) {
    // These also move over markers and aborted records, when no record comes.
    for (var next : records.nextOffsets().entrySet()) {
      Tally tally = Objects.requireNonNull(open.get(next.getKey()));
      for (ConsumerRecord<byte[], byte[]> record : records.records(next.getKey())) {
        int size =
            Math.max(0, record.serializedKeySize()) + Math.max(0, record.serializedValueSize());
        tally.add(record.offset(), record.timestamp(), size);
      }
      tally.reach(next.getValue().offset());
      if (!tally.wantsMore()) {
        done.add(next.getKey());
      }
    }
  }

  /** A partition's leader remembers which of its recent producers have written a marker. */
  private void markTransactional() {
    var trusting = new HashMap<>(tallies);
    trusting.values().removeIf(tally -> !tally.trustsUnreadOffsets());
    if (trusting.isEmpty()) {
      return;
    }
    DescribeProducersResult described = kafka.admin().describeProducers(trusting.keySet());
    for (var entry : trusting.entrySet()) {
      var producers =
          kafka.await(
              described.partitionResult(entry.getKey()),
              Access.topic(AclOperation.READ, entry.getKey().topic()),
              ApiException.class);
      if (producers.isEmpty() || usesTransactions(producers.get().activeProducers())) {
        entry.getValue().markTransactional();
      }
    }
  }

  private static boolean usesTransactions(List<ProducerState> producers) {
    return producers.stream().anyMatch(producer -> producer.coordinatorEpoch().isPresent());
  }
}
