package dev.weir.core.internal.groups;

import dev.weir.core.Group;
import dev.weir.core.WeirException;
import dev.weir.core.internal.Connection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;

/** Finds the groups that read a topic. Kafka has no request for that, so each group is asked. */
public final class TopicReaders {
  private static final int GROUPS_AT_ONCE = 200;

  private enum Answer {
    READS,
    DOES_NOT,
    UNKNOWN
  }

  private final Connection kafka;
  private final GroupRequests requests;

  public TopicReaders(Connection kafka) {
    this.kafka = kafka;
    this.requests = new GroupRequests(kafka);
  }

  public Group.Readers of(String topic, List<Group.Summary> all) {
    kafka.describe(topic);
    var readers = new ArrayList<Group.Summary>();
    var unknown = new ArrayList<String>();
    for (int first = 0; first < all.size(); first += GROUPS_AT_ONCE) {
      List<Group.Summary> some = all.subList(first, Math.min(all.size(), first + GROUPS_AT_ONCE));
      List<Supplier<Answer>> answers = some.stream().map(group -> ask(group, topic)).toList();
      for (int i = 0; i < some.size(); i++) {
        Answer answer = answers.get(i).get();
        if (answer == Answer.READS) {
          readers.add(some.get(i));
        } else if (answer == Answer.UNKNOWN) {
          unknown.add(some.get(i).name());
        }
      }
    }
    return new Group.Readers(List.copyOf(readers), List.copyOf(unknown));
  }

  /** Sends the requests now, and returns the wait for them. */
  private Supplier<Answer> ask(Group.Summary group, String topic) {
    if (group.type() == Group.Type.OTHER) {
      return () -> Answer.DOES_NOT;
    }
    var offsets = new GroupOffsets(kafka, group.name(), group.type());
    var stored = offsets.request();
    Supplier<Optional<Roster>> roster = roster(group);
    return () -> {
      try {
        if (includes(offsets.await(stored).partitions(), topic)) {
          return Answer.READS;
        }
        return roster
            .get()
            .map(known -> includes(known.owners().keySet(), topic) ? Answer.READS : Answer.DOES_NOT)
            .orElse(Answer.UNKNOWN);
      } catch (WeirException e) {
        if (e.getCause() instanceof GroupIdNotFoundException) {
          return Answer.DOES_NOT;
        }
        if (e.getCause() instanceof AuthorizationException) {
          return Answer.UNKNOWN;
        }
        throw e;
      }
    };
  }

  private Supplier<Optional<Roster>> roster(Group.Summary group) {
    if (group.state() == GroupState.EMPTY) {
      return () -> Optional.of(Roster.unknown(group));
    }
    Admin admin = kafka.admin();
    String name = group.name();
    if (group.type() == Group.Type.SHARE) {
      var described = admin.describeShareGroups(List.of(name)).describedGroups();
      return () -> requests.answer(described, name).map(Roster::of);
    }
    if (group.type() == Group.Type.STREAMS) {
      var described = admin.describeStreamsGroups(List.of(name)).describedGroups();
      return () -> requests.answer(described, name).map(Roster::of);
    }
    var described = admin.describeConsumerGroups(List.of(name)).describedGroups();
    return () -> requests.answer(described, name).map(Roster::of);
  }

  private static boolean includes(Collection<TopicPartition> partitions, String topic) {
    return partitions.stream().anyMatch(partition -> partition.topic().equals(topic));
  }
}
