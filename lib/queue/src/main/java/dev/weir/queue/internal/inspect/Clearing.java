package dev.weir.queue.internal.inspect;

import dev.weir.core.WeirException;
import dev.weir.core.internal.Access;
import dev.weir.core.internal.Connection;
import dev.weir.queue.DeadLetter;
import dev.weir.queue.internal.format.Copies;
import dev.weir.queue.internal.format.QueueNames;
import dev.weir.queue.internal.format.Tally;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes dead letters off the list. A letter's markers and its new job share a transaction, and the
 * list is read only after any earlier clearing has been fenced, so no letter is redriven twice.
 */
public final class Clearing {
  private static final Logger LOG = LoggerFactory.getLogger(Clearing.class);
  private static final int MOST_RECORDS = 1_000;
  private static final long MOST_BYTES = 4 << 20;

  private final Connection kafka;
  private final QueueNames names;
  private final Producer<byte[], byte[]> producer;
  private final boolean requeue;
  private final List<ProducerRecord<byte[], byte[]>> pending = new ArrayList<>();
  private long pendingBytes;
  private long pendingLetters;
  private long cleared;

  private Clearing(
      Connection kafka, QueueNames names, Producer<byte[], byte[]> producer, boolean requeue) {
    this.kafka = kafka;
    this.names = names;
    this.producer = producer;
    this.requeue = requeue;
  }

  public static long redrive(Connection kafka, QueueNames names, Predicate<DeadLetter> selected) {
    return run(kafka, names, selected, true);
  }

  public static long drop(Connection kafka, QueueNames names, Predicate<DeadLetter> selected) {
    return run(kafka, names, selected, false);
  }

  private static long run(
      Connection kafka, QueueNames names, Predicate<DeadLetter> selected, boolean requeue) {
    kafka.describe(names.topic());
    Producer<byte[], byte[]> producer = Copies.transactional(kafka, names.redriveTransactions());
    try (var logs = new LogReader(kafka)) {
      var clearing = new Clearing(kafka, names, producer, requeue);
      DeadLog.read(kafka, logs, names)
          .forEach(
              entry -> {
                if (selected.test(entry.letter())) {
                  clearing.add(entry);
                }
              });
      clearing.commit();
      try {
        Trimmer.trimLetters(kafka, logs, names);
      } catch (WeirException e) {
        LOG.warn("The cleared dead letters still take up space: {}", e.getMessage());
      }
      return clearing.cleared;
    } finally {
      producer.close(Duration.ZERO);
    }
  }

  private void add(DeadLog.Entry entry) {
    pending.addAll(entry.markers());
    if (requeue) {
      pending.add(entry.job().toRetry(names, Tally.NONE, 0, System.currentTimeMillis()));
      pendingBytes += entry.job().record().serializedValueSize();
    }
    pendingLetters++;
    if (pending.size() >= MOST_RECORDS || pendingBytes >= MOST_BYTES) {
      commit();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
  private void commit() {
    if (pending.isEmpty()) {
      return;
    }
    try {
      producer.beginTransaction();
      pending.forEach(producer::send);
      producer.commitTransaction();
    } catch (KafkaException e) {
      throw stopped(e);
    }
    cleared += pendingLetters;
    pending.clear();
    pendingBytes = 0;
    pendingLetters = 0;
  }

  private WeirException stopped(KafkaException failure) {
    WeirException explained =
        kafka.explain(failure, Access.topic(AclOperation.WRITE, names.dead().topic()));
    boolean fenced =
        explained.getCause() instanceof ProducerFencedException
            || explained.getCause() instanceof InvalidProducerEpochException;
    return new WeirException(
        "%s At least %s dead letters were %s. It is safe to run this again for the rest."
            .formatted(
                fenced
                    ? "Another redrive or purge of this group took over."
                    : explained.getMessage(),
                cleared,
                requeue ? "redriven" : "purged"),
        failure);
  }
}
