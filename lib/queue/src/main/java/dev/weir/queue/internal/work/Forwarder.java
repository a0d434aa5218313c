package dev.weir.queue.internal.work;

import dev.weir.core.internal.Connection;
import dev.weir.queue.internal.format.Copies;
import dev.weir.queue.internal.format.QueueNames;
import dev.weir.queue.internal.format.StoredJob;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out outcomes. A job that is not done is written to its next place, and its record is
 * accepted only once that write is acknowledged. A crash in between leaves two copies, never none.
 * Any thread may call it.
 */
final class Forwarder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Forwarder.class);

  private final QueueNames names;
  private final RetryPolicy policy;
  private final Connection kafka;
  private final Control control;
  private final Meters meters;
  private final Producer<byte[], byte[]> producer;
  private final Queue<Write> failed = new ConcurrentLinkedQueue<>();
  private volatile boolean closed;

  private record Write(Delivery delivery, Next next, Meters.Result result) {}

  Forwarder(Connection kafka, WorkerSettings settings, Control control, Meters meters) {
    this.names = settings.names();
    this.policy = settings.retries();
    this.kafka = kafka;
    this.control = control;
    this.meters = meters;
    this.producer = Copies.producer(kafka);
  }

  /** Takes over a delivery that the caller has claimed. */
  void settle(Delivery delivery, Outcome outcome) {
    if (outcome instanceof Outcome.Accepted) {
      meters.count(Meters.Result.DONE);
      delivery.answer(AcknowledgeType.ACCEPT);
      return;
    }
    Next next =
        policy.next(
            outcome,
            delivery.job().tally(),
            System.currentTimeMillis(),
            ThreadLocalRandom.current().nextDouble());
    send(new Write(delivery, next, result(outcome, next)));
  }

  /** Sends again what timed out. The lanes have kept the locks meanwhile. */
  void resend() {
    for (int left = failed.size(); left > 0; left--) {
      send(failed.remove());
    }
  }

  @Override
  public void close() {
    closed = true;
    producer.close(Duration.ZERO);
  }

  private static Meters.Result result(Outcome outcome, Next next) {
    if (next instanceof Next.Dead) {
      return Meters.Result.DEAD;
    }
    return outcome instanceof Outcome.Postponed ? Meters.Result.POSTPONED : Meters.Result.RETRIED;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback reports the result.
  private void send(Write write) {
    if (write.delivery().isLost()) {
      // The broker brings the record back, so a copy would make two jobs of it.
      write.delivery().answer(AcknowledgeType.RELEASE);
      return;
    }
    ProducerRecord<byte[], byte[]> copy = copy(write.delivery().job(), write.next());
    try {
      producer.send(copy, (unused, failure) -> completed(write, copy.topic(), failure));
    } catch (KafkaException | IllegalStateException e) {
      completed(write, copy.topic(), e);
    }
  }

  private ProducerRecord<byte[], byte[]> copy(StoredJob job, Next next) {
    long nowMillis = System.currentTimeMillis();
    if (next instanceof Next.Dead dead) {
      return job.toDeadLetter(names, dead.attempts(), dead.error(), nowMillis);
    }
    var again = (Next.Again) next;
    return job.toRetry(names, again.tally(), again.dueMillis(), nowMillis);
  }

  private void completed(Write write, String topic, @Nullable Exception failure) {
    Delivery delivery = write.delivery();
    if (failure == null) {
      if (write.next() instanceof Next.Dead dead) {
        LOG.warn("Job {} is a dead letter: {}", delivery.job().id(), dead.error());
      }
      meters.count(write.result());
      delivery.answer(AcknowledgeType.ACCEPT);
    } else if (closed) {
      delivery.answer(AcknowledgeType.RELEASE);
    } else if (failure instanceof RetriableException || failure instanceof InterruptException) {
      LOG.warn("Cannot write job {} to {} yet: {}", delivery.job().id(), topic, failure.toString());
      failed.add(write);
    } else {
      control.fail(Copies.refused(kafka, topic, delivery.job(), failure));
      delivery.answer(AcknowledgeType.RELEASE);
    }
  }
}
