package dev.weir.tools.internal.consume;

import dev.weir.core.internal.Access;
import dev.weir.core.internal.Connection;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.WakeupException;

/** What a member of a group does besides reading: it takes partitions, commits, and gives back. */
final class Membership implements ConsumerRebalanceListener {
  private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(1);
  private static final Duration LEAVE_LIMIT = Duration.ofSeconds(10);
  private static final Duration LEAVE_LIMIT_WHILE_JOINING = Duration.ofMillis(500);

  private final Connection kafka;
  private final Consumer<?, ?> consumer;
  private final Request request;
  private final String group;
  private final Ledger ledger;
  private final Starts.Found starts;
  private final java.util.function.Consumer<String> onNote;
  private final Set<String> told = new HashSet<>();
  private boolean joined;
  private boolean leaving;
  private String lastAssignment = "";
  private long writtenAtCommit;
  private long committedAtNanos = System.nanoTime();

  Membership(
      Connection kafka,
      Consumer<?, ?> consumer,
      Request request,
      Ledger ledger,
      Starts.Found starts,
      java.util.function.Consumer<String> onNote) {
    this.kafka = kafka;
    this.consumer = consumer;
    this.request = request;
    this.group = Objects.requireNonNull(request.group());
    this.ledger = ledger;
    this.starts = starts;
    this.onNote = onNote;
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> added) {
    joined = true;
    Map<TopicPartition, OffsetAndMetadata> committed =
        new HashMap<>(consumer.committed(Set.copyOf(added)));
    committed.values().removeIf(Objects::isNull);
    ledger.committed(committed);
    for (TopicPartition partition : added) {
      if (!committed.containsKey(partition)) {
        // A partition that was added after the start is read whole.
        long offset = starts.offsets().getOrDefault(partition, 0L);
        consumer.seek(partition, offset);
        ledger.reach(partition, offset);
        tellOnce(starts.note());
      }
    }
    if (request.start() != null && !committed.isEmpty()) {
      tellOnce(
          "--from was not used for %s, where group '%s' has an offset. To move it: %s"
              .formatted(Starts.list(committed.keySet()), group, "weir groups reset"));
    }
    tellAssignment();
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> removed) {
    // A commit that fails inside close() would keep this member in the group until it times out.
    if (!leaving) {
      commit();
    }
    ledger.forget(removed);
  }

  /** Another member may have them already, so it is too late to commit. */
  @Override
  public void onPartitionsLost(Collection<TopicPartition> removed) {
    ledger.forget(removed);
  }

  /** Ends all commits, and returns how long leaving the group may take. */
  Duration beginLeaving() {
    leaving = true;
    // One that the group has refused would wait out any limit.
    return joined ? LEAVE_LIMIT : LEAVE_LIMIT_WHILE_JOINING;
  }

  boolean isCommitDueByCount() {
    return request.commitEvery() > 0 && ledger.written() - writtenAtCommit >= request.commitEvery();
  }

  boolean isCommitDueByClock() {
    return request.commitEvery() == 0
        && System.nanoTime() - committedAtNanos > COMMIT_INTERVAL.toNanos();
  }

  /** Returns false if the group is rebalancing, so that the commit has to wait for a poll. */
  boolean commit() {
    writtenAtCommit = ledger.written();
    committedAtNanos = System.nanoTime();
    Map<TopicPartition, OffsetAndMetadata> offsets = ledger.secure();
    if (offsets.isEmpty()) {
      return true;
    }
    try {
      commitSync(offsets);
      ledger.committed(offsets);
    } catch (RebalanceInProgressException e) {
      return false;
    } catch (CommitFailedException e) {
      ledger.forget(offsets.keySet());
      onNote.accept(
          "Group '%s' dropped this member before it could commit, so some records will be read again."
              .formatted(group));
    }
    return true;
  }

  /** Whether the group has settled with all these partitions in the hands of other members. */
  boolean othersHold(Set<TopicPartition> partitions) {
    if (!joined) {
      return false;
    }
    ConsumerGroupDescription state =
        Objects.requireNonNull(
            kafka
                .await(
                    kafka.admin().describeConsumerGroups(List.of(group)).all(),
                    Access.group(AclOperation.DESCRIBE, group))
                .get(group));
    var unheld = new HashSet<>(partitions);
    state.members().stream()
        .filter(member -> !member.consumerId().equals(consumer.groupMetadata().memberId()))
        .forEach(member -> unheld.removeAll(member.assignment().topicPartitions()));
    boolean held = state.groupState() == GroupState.STABLE && unheld.isEmpty();
    if (held) {
      onNote.accept(
          "Leaving %s to other members of group '%s'.".formatted(Starts.list(partitions), group));
    }
    return held;
  }

  /** A request to stop must not cost a commit. The loop sees the request anyway. */
  private void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets) {
    try {
      consumer.commitSync(offsets);
    } catch (WakeupException e) {
      consumer.commitSync(offsets);
    }
  }

  private void tellAssignment() {
    Set<TopicPartition> mine = consumer.assignment();
    String now =
        mine.isEmpty()
            ? "Waiting in group '%s', with no partition.".formatted(group)
            : "Reading %s in group '%s'.".formatted(Starts.list(mine), group);
    if (!now.equals(lastAssignment)) {
      lastAssignment = now;
      onNote.accept(now);
    }
  }

  private void tellOnce(String note) {
    if (!note.isEmpty() && told.add(note)) {
      onNote.accept(note);
    }
  }
}
