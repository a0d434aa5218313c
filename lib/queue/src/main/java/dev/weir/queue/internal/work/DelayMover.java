package dev.weir.queue.internal.work;

import dev.weir.core.WeirException;
import dev.weir.core.internal.Access;
import dev.weir.core.internal.Connection;
import dev.weir.queue.internal.format.Copies;
import dev.weir.queue.internal.format.DelayLevels;
import dev.weir.queue.internal.format.Place;
import dev.weir.queue.internal.format.QueueNames;
import dev.weir.queue.internal.format.StoredJob;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves delayed jobs from level to level, and at last to the retry topic. One transaction holds the
 * new copies and the offsets of the old ones, so a move neither loses nor doubles a job. The pools
 * of a group share the levels through a consumer group.
 *
 * <p>A level is paused while any record read from it still waits, so memory does not grow with the
 * number of delayed jobs.
 */
final class DelayMover implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DelayMover.class);
  private static final long LONGEST_POLL_MILLIS = 100;
  private static final Duration AFTER_FAILURE = Duration.ofMillis(500);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);
  private static final Map<String, Object> TUNING =
      Map.of(
          "session.timeout.ms", 6_000,
          "heartbeat.interval.ms", 500,
          "fetch.max.wait.ms", 100,
          "max.partition.fetch.bytes", 256 << 10,
          "max.poll.records", 2_000);

  private final Connection kafka;
  private final QueueNames names;
  private final Control control;
  private final String transactionalId;
  private final Map<TopicPartition, Deque<StoredJob>> heads = new HashMap<>();
  private @Nullable Producer<byte[], byte[]> producer;

  /** Connects at once, so that a missing right shows before any job runs. */
  DelayMover(Connection kafka, QueueNames names, Control control, String workerId) {
    this.kafka = kafka;
    this.names = names;
    this.control = control;
    this.transactionalId = names.moverTransactions(workerId);
    this.producer = Copies.transactional(kafka, transactionalId);
  }

  /** Works until the pool stops. After a failure it starts afresh from what is committed. */
  void run() {
    while (!control.isStopping()) {
      try {
        session();
      } catch (KafkaException | WeirException e) {
        if (Control.isFatal(e)) {
          throw kafka.explain(e, Access.topic(AclOperation.READ, names.delay()));
        }
        LOG.warn("Moving delayed jobs failed, and will be tried again: {}", e.toString());
        LockSupport.parkNanos(AFTER_FAILURE.toNanos());
      } finally {
        close();
      }
    }
  }

  @Override
  public void close() {
    if (producer != null) {
      producer.close(Duration.ZERO);
      producer = null;
    }
  }

  private void session() {
    // No other process has this id, so taking it again ends only this mover's own transaction.
    Producer<byte[], byte[]> writer =
        producer == null ? Copies.transactional(kafka, transactionalId) : producer;
    producer = writer;
    Consumer<byte[], byte[]> consumer = kafka.client(KafkaConsumer::new, consumerSettings());
    try {
      heads.clear();
      consumer.subscribe(List.of(names.delay()), new ForgetRevoked());
      while (!control.isStopping()) {
        read(consumer);
        move(consumer, writer);
      }
    } finally {
      consumer.close(CloseOptions.timeout(CLOSE_TIMEOUT));
    }
  }

  private Map<String, Object> consumerSettings() {
    Map<String, Object> settings =
        kafka.consumerProperties(
            TUNING,
            Map.of(
                "group.id", names.moverGroup(),
                // Only this protocol lets a client choose how soon a dead member is replaced.
                "group.protocol", "classic",
                "auto.offset.reset", "earliest"));
    settings.keySet().removeAll(Set.of("group.instance.id", "group.remote.assignor"));
    return settings;
  }

  private void read(Consumer<byte[], byte[]> consumer) {
    for (TopicPartition level : consumer.assignment()) {
      if (heads.containsKey(level)) {
        consumer.pause(List.of(level));
      } else {
        consumer.resume(List.of(level));
      }
    }
    long nowMillis = System.currentTimeMillis();
    long waitMillis = LONGEST_POLL_MILLIS;
    for (Deque<StoredJob> jobs : heads.values()) {
      waitMillis = Math.min(waitMillis, Math.max(0, leavesAt(jobs.element()) - nowMillis));
    }
    for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(waitMillis))) {
      heads
          .computeIfAbsent(Place.of(record).topicPartition(), unused -> new ArrayDeque<>())
          .add(new StoredJob(record, names));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
  private void move(Consumer<byte[], byte[]> consumer, Producer<byte[], byte[]> writer) {
    long nowMillis = System.currentTimeMillis();
    var ripe = new ArrayList<StoredJob>();
    var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
    heads.forEach(
        (level, jobs) -> {
          while (!jobs.isEmpty() && leavesAt(jobs.element()) <= nowMillis) {
            StoredJob job = jobs.remove();
            ripe.add(job);
            offsets.put(level, new OffsetAndMetadata(job.record().offset() + 1));
          }
        });
    heads.values().removeIf(Deque::isEmpty);
    if (ripe.isEmpty()) {
      return;
    }
    writer.beginTransaction();
    ripe.forEach(job -> writer.send(job.toRetry(names, job.tally(), job.dueMillis(), nowMillis)));
    writer.sendOffsetsToTransaction(offsets, consumer.groupMetadata());
    writer.commitTransaction();
  }

  private static long leavesAt(StoredJob job) {
    return DelayLevels.leavesAt(
        job.record().partition(), job.record().timestamp(), job.dueMillis());
  }

  private final class ForgetRevoked implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> levels) {
      levels.forEach(heads::remove);
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> levels) {}
  }
}
