package dev.weir.queue.internal.work;

import dev.weir.queue.internal.format.StoredJob;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.jspecify.annotations.Nullable;

/**
 * A job whose record this process has locked. Whoever claims it, a handler's thread or its lane,
 * decides its outcome. Once that is safe, it gets an answer, which its lane passes to the broker.
 */
final class Delivery {
  private final StoredJob job;
  private final Runnable onAnswer;
  private final AtomicBoolean claimed = new AtomicBoolean();
  private volatile @Nullable AcknowledgeType answer;
  private volatile boolean lost;

  Delivery(StoredJob job, Runnable onAnswer) {
    this.job = job;
    this.onAnswer = onAnswer;
  }

  StoredJob job() {
    return job;
  }

  boolean claim() {
    return claimed.compareAndSet(false, true);
  }

  void unclaim() {
    claimed.set(false);
  }

  boolean isClaimed() {
    return claimed.get();
  }

  void answer(AcknowledgeType type) {
    answer = type;
    onAnswer.run();
  }

  @Nullable AcknowledgeType answer() {
    return answer;
  }

  /** The lock is gone, so the broker will deliver the record again. */
  void lose() {
    lost = true;
  }

  boolean isLost() {
    return lost;
  }
}
