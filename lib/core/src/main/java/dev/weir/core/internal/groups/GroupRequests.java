package dev.weir.core.internal.groups;

import dev.weir.core.Group;
import dev.weir.core.WeirException;
import dev.weir.core.internal.Access;
import dev.weir.core.internal.Connection;
import dev.weir.core.internal.NearNames;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/** Finds groups, whatever their type, and deletes them. Any thread may call it. */
public final class GroupRequests {
  private final Connection kafka;
  private final Admin admin;

  public GroupRequests(Connection kafka) {
    this.kafka = kafka;
    this.admin = kafka.admin();
  }

  public List<Group.Summary> list() {
    return kafka.await(admin.listGroups().all(), Access.cluster(AclOperation.DESCRIBE)).stream()
        .map(Roster::summary)
        .sorted(Comparator.comparing(Group.Summary::name))
        .toList();
  }

  public void delete(String name) {
    List<String> names = List.of(name);
    KafkaFuture<Void> deleted =
        switch (require(name).requireInactive("delete").type()) {
          case SHARE -> admin.deleteShareGroups(names).all();
          case STREAMS -> admin.deleteStreamsGroups(names).all();
          case CONSUMER, OTHER -> admin.deleteConsumerGroups(names).all();
        };
    kafka.await(deleted, Access.group(AclOperation.DELETE, name));
  }

  Roster require(String name) {
    return find(name).orElseThrow(() -> missing(name, ""));
  }

  /** Kafka has one request for each type. The commonest goes first, and a list of all goes last. */
  Optional<Roster> find(String name) {
    if (name.isBlank()) {
      throw new WeirException("A group's name cannot be empty.");
    }
    List<String> names = List.of(name);
    Optional<Roster> found =
        answer(admin.describeConsumerGroups(names).describedGroups(), name).map(Roster::of);
    // Before Kafka 4.0, a group that does not exist is described as dead.
    if (found.isPresent() && found.get().summary().state() != GroupState.DEAD) {
      return found;
    }
    var share = admin.describeShareGroups(names).describedGroups();
    var streams = admin.describeStreamsGroups(names).describedGroups();
    return answer(share, name)
        .map(Roster::of)
        .or(() -> answer(streams, name).map(Roster::of))
        .or(
            () ->
                list().stream()
                    .filter(group -> group.name().equals(name))
                    .findFirst()
                    .map(Roster::unknown));
  }

  /** The error for a group that does not exist, with the names that are close to it. */
  WeirException missing(String name, String advice) {
    String near = NearNames.suggestion(name, list().stream().map(Group.Summary::name).toList());
    return new WeirException(
        "Group '%s' does not exist on %s.%s%s"
            .formatted(
                name,
                kafka.cluster(),
                near.isEmpty() ? " See what does with 'weir groups list'." : near,
                advice));
  }

  /** Empty if the group is of another type, or reads a topic that this user may not see. */
  <T> Optional<T> answer(Map<String, KafkaFuture<T>> described, String name) {
    try {
      return Optional.of(
          kafka.await(
              Objects.requireNonNull(described.get(name)),
              Access.group(AclOperation.DESCRIBE, name)));
    } catch (WeirException e) {
      Throwable cause = e.getCause();
      if (cause instanceof GroupIdNotFoundException
          || cause instanceof IllegalArgumentException
          || cause instanceof UnsupportedVersionException
          || cause instanceof TopicAuthorizationException) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
