package dev.weir.queue;

import dev.weir.core.Cluster;
import dev.weir.core.internal.Connection;
import dev.weir.queue.internal.format.QueueNames;
import dev.weir.queue.internal.inspect.Clearing;
import dev.weir.queue.internal.inspect.DeadLog;
import dev.weir.queue.internal.inspect.LogReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A group's dead letters, or a selection of them. Each call reads them anew, so {@link #list} is
 * the preview of {@link #redrive} and {@link #purge}. It is immutable and holds no connection.
 */
public final class DeadLetters {
  private final Cluster cluster;
  private final QueueNames names;
  private final Predicate<DeadLetter> selected;

  DeadLetters(Cluster cluster, QueueNames names, Predicate<DeadLetter> selected) {
    this.cluster = cluster;
    this.names = names;
    this.selected = selected;
  }

  /** Those of these letters that pass the test. */
  public DeadLetters where(Predicate<DeadLetter> test) {
    return new DeadLetters(cluster, names, selected.and(test));
  }

  /** Visits each letter once, oldest first, without holding their values in memory. */
  public void forEach(Consumer<DeadLetter> visitor) {
    try (var kafka = Connection.open(cluster);
        var logs = new LogReader(kafka)) {
      kafka.describe(names.topic());
      DeadLog.read(kafka, logs, names)
          .forEach(
              entry -> {
                if (selected.test(entry.letter())) {
                  visitor.accept(entry.letter());
                }
              });
    }
  }

  public List<DeadLetter> list() {
    var letters = new ArrayList<DeadLetter>();
    forEach(letters::add);
    return letters;
  }

  /**
   * Makes each letter a job of this group again, with its id and a full set of attempts, and
   * returns how many. A letter leaves the list in the transaction that enqueues it, so after an
   * interruption a second call moves only the rest.
   */
  public long redrive() {
    try (var kafka = Connection.open(cluster)) {
      return Clearing.redrive(kafka, names, selected);
    }
  }

  /** Drops the letters for good, and returns how many. */
  public long purge() {
    try (var kafka = Connection.open(cluster)) {
      return Clearing.drop(kafka, names, selected);
    }
  }
}
