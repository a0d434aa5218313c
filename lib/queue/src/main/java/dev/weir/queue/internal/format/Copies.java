package dev.weir.queue.internal.format;

import dev.weir.core.WeirException;
import dev.weir.core.internal.Access;
import dev.weir.core.internal.Connection;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.RecordTooLargeException;

/** The producers that write jobs to Weir's own topics. */
public final class Copies {
  /** Far above what a producer allows by default: a job may have been stored compressed. */
  public static final int LARGEST_BYTES = 8 << 20;

  private static final int BUFFER_BYTES = 64 << 20;
  private static final int TRANSACTION_TIMEOUT_MILLIS = 10_000;
  private static final Map<String, Object> TUNING = Map.of("linger.ms", 1, "retry.backoff.ms", 20);

  /** The topic's limit decides what fits. A lower one in the client would strand a job. */
  private static final Map<String, Object> SIZES =
      Map.of("max.request.size", BUFFER_BYTES, "buffer.memory", BUFFER_BYTES);

  private Copies() {}

  public static Producer<byte[], byte[]> producer(Connection kafka) {
    return kafka.producer(TUNING, SIZES);
  }

  /** A producer that has fenced all earlier ones with this id, and ended their transactions. */
  public static Producer<byte[], byte[]> transactional(Connection kafka, String id) {
    var required = new HashMap<>(SIZES);
    required.put("transactional.id", id);
    required.put("transaction.timeout.ms", TRANSACTION_TIMEOUT_MILLIS);
    Producer<byte[], byte[]> producer = kafka.producer(TUNING, required);
    try {
      kafka.run(Access.transactionalId(AclOperation.WRITE, id), producer::initTransactions);
      return producer;
    } catch (RuntimeException e) {
      producer.close(Duration.ZERO);
      throw e;
    }
  }

  /** Explains a write that failed for good, and so not by a time-out. */
  public static WeirException refused(
      Connection kafka, String topic, StoredJob job, Exception failure) {
    String cause =
        failure instanceof RecordTooLargeException
            ? "It is too large for topic '%s'. Raise that topic's max.message.bytes."
                .formatted(topic)
            : kafka.explain(failure, Access.topic(AclOperation.WRITE, topic)).getMessage();
    return new WeirException(
        "Job %s cannot be moved, and stays where it is. %s".formatted(job.id(), cause), failure);
  }
}
