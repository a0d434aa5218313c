package dev.weir.core;

import dev.weir.core.internal.Connection;
import dev.weir.core.internal.groups.Describer;
import dev.weir.core.internal.groups.GroupRequests;
import dev.weir.core.internal.groups.Mover;
import dev.weir.core.internal.groups.Previewer;
import dev.weir.core.internal.groups.TopicReaders;
import java.nio.file.Path;
import java.util.List;

/**
 * Lists, describes, resets and deletes consumer, share and streams groups.
 *
 * <pre>{@code
 * try (var groups = Groups.on(cluster)) {
 *   ResetPlan plan = groups.preview(Reset.of("billing", Reset.Place.EARLIEST).withTopic("orders"));
 *   groups.apply(plan, undoDirectory);
 * }
 * }</pre>
 *
 * <p>Every failure is a {@link WeirException}. Any thread may call it, and whoever opens it closes
 * it.
 */
public final class Groups implements AutoCloseable {
  private final Connection kafka;
  private final GroupRequests requests;

  private Groups(Connection kafka) {
    this.kafka = kafka;
    this.requests = new GroupRequests(kafka);
  }

  public static Groups on(Cluster cluster) {
    // Kafka's client describes a classic group on its second try, so each such call would wait out
    // the usual 100 ms. The wait still doubles with each further try.
    String backoff = cluster.property("retry.backoff.ms").orElse("2");
    return new Groups(Connection.open(cluster.with("retry.backoff.ms", backoff)));
  }

  /** Every group that this user may see, in order of name. */
  public List<Group.Summary> list() {
    return requests.list();
  }

  public Group.Readers readersOf(String topic) {
    return new TopicReaders(kafka).of(topic, list());
  }

  /** It joins no group. Where a group lags, it reads the first few records that wait. */
  public Group describe(String name) {
    return new Describer(kafka).describe(name);
  }

  /** Works out a reset, and moves nothing. A group that has members is an error. */
  public ResetPlan preview(Reset reset) {
    return new Previewer(kafka).reset(reset);
  }

  /**
   * Moves the offsets and reads them back. It refuses if the group has members, or has moved since
   * the preview.
   *
   * @param undoDirectory where the old offsets are made durable first, for {@link #undo}
   * @return false if the group was there already, so that there is nothing new to undo
   */
  public boolean apply(ResetPlan plan, Path undoDirectory) {
    return new Mover(kafka, undoDirectory).apply(plan);
  }

  /** What {@link #undo} would do now. */
  public ResetPlan previewUndo(String name, Path undoDirectory) {
    return new Mover(kafka, undoDirectory).previewUndo(name);
  }

  /**
   * Restores the offsets from before the group's last reset on this cluster, reads them back, and
   * returns what it did. Another call undoes the reset before that one.
   */
  public ResetPlan undo(String name, Path undoDirectory) {
    return new Mover(kafka, undoDirectory).undo(name);
  }

  /** Deletes a group that has no members, and its offsets, for good. */
  public void delete(String name) {
    requests.delete(name);
  }

  @Override
  public void close() {
    kafka.close();
  }
}
