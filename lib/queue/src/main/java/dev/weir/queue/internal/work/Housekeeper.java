package dev.weir.queue.internal.work;

import dev.weir.core.WeirException;
import dev.weir.core.internal.Connection;
import dev.weir.queue.internal.inspect.StatusReader;
import dev.weir.queue.internal.inspect.Trimmer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The chores of a pool that wait on the cluster, and so have a thread of their own. */
final class Housekeeper {
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);
  private static final Duration TICK = Duration.ofMillis(100);
  private static final Duration IDLE_CHECK_INTERVAL = Duration.ofMillis(250);
  private static final Duration TRIM_INTERVAL = Duration.ofMinutes(1);
  private static final Duration STATUS_INTERVAL = Duration.ofSeconds(30);

  private final Connection kafka;
  private final Pool pool;
  private final List<Chore> chores = new ArrayList<>();

  Housekeeper(Connection kafka, Pool pool, @Nullable Duration idleLimit) {
    this.kafka = kafka;
    this.pool = pool;
    chores.add(new Chore("write jobs again", TICK, pool.forwarder()::resend));
    chores.add(new Chore("trim", TRIM_INTERVAL, () -> Trimmer.trimJobs(kafka, pool.names())));
    if (idleLimit != null) {
      chores.add(new Chore("see what waits", IDLE_CHECK_INTERVAL, () -> stopIfIdle(idleLimit)));
    }
    if (pool.meters().showsBacklog()) {
      chores.add(
          new Chore(
              "read the status",
              STATUS_INTERVAL,
              () -> pool.meters().show(StatusReader.readLightly(kafka, pool.names()))));
    }
  }

  /** Works until the thread is interrupted. */
  void run() {
    while (!Thread.currentThread().isInterrupted()) {
      chores.forEach(Chore::runIfDue);
      LockSupport.parkNanos(TICK.toNanos());
    }
  }

  /** Silence alone proves nothing: joining a group takes seconds, and so does a takeover. */
  private void stopIfIdle(Duration limit) {
    Duration least = limit.compareTo(TICK) > 0 ? limit : TICK;
    long startNanos = System.nanoTime();
    // A job that this pool moves while the counts are read can be missing from both of its topics.
    if (isIdleFor(least)
        && StatusReader.isDrained(kafka, pool.names())
        && isIdleFor(least.plusNanos(System.nanoTime() - startNanos))) {
      pool.control().stop();
    }
  }

  private boolean isIdleFor(Duration limit) {
    return pool.intake().held() == 0 && pool.control().idleTime().compareTo(limit) > 0;
  }

  private static final class Chore {
    private final String aim;
    private final Duration interval;
    private final Runnable task;
    private long dueNanos = System.nanoTime();

    Chore(String aim, Duration interval, Runnable task) {
      this.aim = aim;
      this.interval = interval;
      this.task = task;
    }

    void runIfDue() {
      if (System.nanoTime() - dueNanos < 0) {
        return;
      }
      try {
        task.run();
      } catch (WeirException | KafkaException e) {
        if (!Thread.currentThread().isInterrupted()) {
          LOG.warn("Cannot {} for now: {}", aim, e.getMessage());
        }
      }
      dueNanos = System.nanoTime() + interval.toNanos();
    }
  }
}
