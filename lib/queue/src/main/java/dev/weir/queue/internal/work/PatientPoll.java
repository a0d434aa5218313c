package dev.weir.queue.internal.work;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.ShareConsumer;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Waits for records in one long poll, which another thread cuts short when there is a reason to.
 *
 * <p>Each poll tells Kafka's client to fetch until it gets records. If a poll begins just as the
 * last one's records arrive, the client fetches a second batch, and hides it, with its locks not
 * renewed, until the first is finished. Short polls in a loop would meet that moment now and then.
 *
 * <p>The client also stops fetching when it gets only transaction markers, and the poll does not
 * return. That shows in its metrics: it acknowledges the markers, and then makes no more requests.
 */
final class PatientPoll {
  private static final Duration LONG_POLL = Duration.ofHours(1);
  private static final long SILENCE_NANOS =
      TimeUnit.MILLISECONDS.toNanos(3L * Lane.FETCH_WAIT_MILLIS);

  private final ShareConsumer<byte[], byte[]> consumer;
  private final Thread thread = Thread.currentThread();
  private final List<? extends Metric> fetches;
  private final List<? extends Metric> acknowledgements;
  private boolean polling;
  private boolean cut;
  private long ownAcknowledgements;
  private long fetchesSeen;
  private long heardAtNanos;

  /** Only the thread that makes it may poll. */
  PatientPoll(ShareConsumer<byte[], byte[]> consumer) {
    this.consumer = consumer;
    this.fetches = metric("fetch-total");
    this.acknowledgements = metric("acknowledgements-send-total");
  }

  /**
   * The next records, or none if the wait was cut short.
   *
   * @param unsent how many acknowledgements will go out with the fetch
   */
  ConsumerRecords<byte[], byte[]> poll(int unsent) {
    begin(unsent);
    try {
      return consumer.poll(LONG_POLL);
    } catch (InterruptException e) {
      if (wasCut()) {
        return ConsumerRecords.empty();
      }
      throw e;
    } finally {
      end();
    }
  }

  /** Ends the poll if the client is no longer fetching. */
  synchronized void cutIfStranded() {
    if (!polling) {
      return;
    }
    long fetchesNow = total(fetches);
    if (fetchesNow != fetchesSeen) {
      fetchesSeen = fetchesNow;
      heardAtNanos = System.nanoTime();
    }
    if (total(acknowledgements) > ownAcknowledgements
        || System.nanoTime() - heardAtNanos > SILENCE_NANOS) {
      cut();
    }
  }

  /** Unlike the consumer's wake-up, an interrupt that comes too late can be taken back. */
  synchronized void cut() {
    if (polling && !cut) {
      cut = true;
      thread.interrupt();
    }
  }

  private synchronized void begin(int unsent) {
    polling = true;
    cut = false;
    ownAcknowledgements = total(acknowledgements) + unsent;
    heardAtNanos = System.nanoTime();
  }

  private synchronized boolean wasCut() {
    return cut;
  }

  private synchronized void end() {
    polling = false;
    if (cut) {
      Thread.interrupted();
    }
  }

  private List<? extends Metric> metric(String name) {
    return consumer.metrics().values().stream()
        .filter(metric -> metric.metricName().name().equals(name))
        .toList();
  }

  private static long total(List<? extends Metric> metrics) {
    return metrics.stream().mapToLong(metric -> ((Number) metric.metricValue()).longValue()).sum();
  }
}
