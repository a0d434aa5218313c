package dev.weir.pipeline.internal.source;

import dev.weir.core.WeirException;
import dev.weir.core.internal.Connection;
import dev.weir.core.internal.Durations;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Finds out why nothing arrives. Readers retry for ever, so this is what ends a read whose topic is
 * gone, and a bounded read whose cluster is. It blocks only to word an error.
 */
final class Watchdog {
  private static final String PATIENCE_PROPERTY = "default.api.timeout.ms";
  private static final long DEFAULT_PATIENCE_MS = 60_000;
  private static final long FIRST_LOOK_MS = 250;
  private static final long LONGEST_LOOK_INTERVAL_MS = 10_000;

  /** A longer pause between two checks was the caller's, and is not held against the cluster. */
  private static final long LONGEST_COUNTED_PAUSE_MS = 1_000;

  private final Connection connection;
  private final List<Cursor> cursors;
  private final long patienceMs;
  private final Set<String> missedOnce = new HashSet<>();
  private long checkedAtMs = nowMs();
  private long positionSum;
  private long idleMs;
  private long nextLookAtIdleMs = FIRST_LOOK_MS;
  private @Nullable Map<String, KafkaFuture<TopicDescription>> look;

  Watchdog(Connection connection, List<Cursor> cursors) {
    this.connection = connection;
    this.cursors = cursors;
    this.patienceMs =
        connection
            .cluster()
            .property(PATIENCE_PROPERTY)
            .map(text -> Long.parseLong(text.strip()))
            .orElse(DEFAULT_PATIENCE_MS);
  }

  /** Call it after each step that gave no records. */
  void check(BooleanSupplier throttled) {
    long pauseMs = nowMs() - checkedAtMs;
    checkedAtMs += pauseMs;
    long sum = cursors.stream().mapToLong(Cursor::position).sum();
    if (sum != positionSum) {
      positionSum = sum;
      restart();
      return;
    }
    idleMs += Math.min(pauseMs, LONGEST_COUNTED_PAUSE_MS);
    lookAtTopics();
    if (idleMs >= patienceMs) {
      Optional<Cursor> bounded = unfinished().stream().filter(Cursor::isBounded).findFirst();
      if (bounded.isPresent()) {
        if (!throttled.getAsBoolean()) {
          throw stalled(bounded.get());
        }
        restart();
      }
    }
  }

  private void restart() {
    idleMs = 0;
    nextLookAtIdleMs = FIRST_LOOK_MS;
    missedOnce.clear();
  }

  private void lookAtTopics() {
    if (look == null && idleMs >= nextLookAtIdleMs) {
      nextLookAtIdleMs = idleMs + Math.min(idleMs, LONGEST_LOOK_INTERVAL_MS);
      List<String> topics =
          unfinished().stream().map(cursor -> cursor.partition().topic()).distinct().toList();
      look = new HashMap<>(connection.admin().describeTopics(topics).topicNameValues());
    } else if (look != null && look.values().stream().allMatch(KafkaFuture::isDone)) {
      for (Cursor cursor : unfinished()) {
        KafkaFuture<TopicDescription> answer = look.remove(cursor.partition().topic());
        if (answer != null) {
          judge(cursor, answer.toCompletionStage().toCompletableFuture());
        }
      }
      look = null;
    }
  }

  private void judge(Cursor cursor, CompletableFuture<TopicDescription> answer) {
    try {
      LostRecords.requireSameTopic(cursor, answer.join());
    } catch (CompletionException e) {
      // One broker may not have heard of a new topic yet, so it takes two answers. Any other
      // failure is the reader's to meet.
      if (e.getCause() instanceof UnknownTopicOrPartitionException
          && !missedOnce.add(cursor.partition().topic())) {
        throw LostRecords.topicDeleted(cursor);
      }
    }
  }

  private WeirException stalled(Cursor cursor) {
    WeirException why =
        connection.explain(new TimeoutException("No leader sent records."), cursor.access());
    return new WeirException(
        "Reading %s got no further than offset %d of %d for %s. %s To wait longer, raise %s."
            .formatted(
                cursor,
                cursor.position(),
                cursor.end(),
                Durations.format(Duration.ofMillis(patienceMs)),
                why.getMessage(),
                PATIENCE_PROPERTY),
        why.getCause());
  }

  private List<Cursor> unfinished() {
    return cursors.stream().filter(cursor -> !cursor.finished()).toList();
  }

  private static long nowMs() {
    return System.nanoTime() / 1_000_000;
  }
}
