package dev.weir.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Cluster;
import dev.weir.core.Group;
import dev.weir.core.RecordCount;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.common.GroupState;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** How the members of a group divide 100,000 messages, and what describing it says of that. */
@WithKafka
class GroupSharingTest extends GroupFixture {
  private static final int MESSAGES = 100_000;

  private final List<Member> members = new ArrayList<>();

  GroupSharingTest(Cluster cluster, TestTopics topics) {
    super(cluster, topics);
  }

  @AfterEach
  void stopMembers() {
    members.forEach(member -> member.consume.stop());
    members.forEach(Member::stop);
  }

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          CLASSIC,  1, 2, 1, 1 of 2 members is idle because the topic has 1 partition.
          CONSUMER, 2, 1, 1,
          CLASSIC,  2, 2, 2,
          CONSUMER, 2, 3, 2, 1 of 3 members is idle because the topic has 2 partitions.
          """)
  void eachPartitionGoesToOneMember(
      GroupProtocol protocol, int partitions, int size, int busy, String finding) {
    String topic = topics.create(partitions);
    Group settled = join(topic, protocol, size);

    Produce.to(cluster, topic).sendNumbered(MESSAGES, "m");
    awaitEachOnce(members);

    assertThat(members.stream().filter(member -> member.count.get() > 0)).hasSize(busy);
    assertThat(settled.findings()).isEqualTo(Optional.ofNullable(finding).stream().toList());
    for (Group.Member described : settled.members().orElseThrow()) {
      assertThat(named(described).count.get() > 0).isEqualTo(!described.assignment().isEmpty());
    }
    stopMembers();
    assertThat(groups.describe(group).lag()).contains(RecordCount.NONE);
  }

  @Test
  void eachGroupGetsAll() {
    String topic = topics.create(2);
    Produce.to(cluster, topic).sendNumbered(MESSAGES, "m");

    Member one = start(topic, group, GroupProtocol.CLASSIC);
    Member other = start(topic, group + "_other", GroupProtocol.CONSUMER);

    awaitEachOnce(List.of(one));
    awaitEachOnce(List.of(other));
  }

  @ParameterizedTest
  @EnumSource
  void anIdleMemberTakesOverWhenTheActiveOneStops(GroupProtocol protocol) {
    String topic = topics.create(1);
    Member active = named(join(topic, protocol, 2).partitions().get(0).members().get(0));
    Produce.to(cluster, topic).sendNumbered(MESSAGES, "m");
    soon().until(() -> active.count.get() == MESSAGES);
    Member idle = members.get(1 - members.indexOf(active));
    assertThat(idle.count).hasValue(0);

    active.stop();
    Produce.to(cluster, topic).sendNumbered(MESSAGES, "later");

    awaitEachOnce(List.of(idle));
    assertThat(idle.values).allMatch(value -> value.startsWith("later "));
  }

  private Group join(String topic, GroupProtocol protocol, int size) {
    for (int i = 0; i < size; i++) {
      start(topic, group, protocol);
    }
    return describedWhen(
        seen ->
            seen.summary().state() == GroupState.STABLE
                && seen.members().orElseThrow().size() == size
                && !seen.partitions().isEmpty());
  }

  private Member start(String topic, String groupName, GroupProtocol protocol) {
    Cluster client =
        cluster.with("client.id", String.valueOf(members.size())).with("fetch.max.wait.ms", "50");
    var member = new Member(Consume.from(client, topic).group(groupName, protocol));
    members.add(member);
    return member;
  }

  private Member named(Group.Member described) {
    return members.get(Integer.parseInt(described.clientId()));
  }

  private static void awaitEachOnce(List<Member> readers) {
    soon().until(() -> readers.stream().mapToInt(member -> member.count.get()).sum() >= MESSAGES);
    var seen = new BitSet();
    int total = 0;
    for (Member member : readers) {
      for (String value : member.values) {
        seen.set(Integer.parseInt(value.substring(value.indexOf(' ') + 1)));
        total++;
      }
    }
    assertThat(total).isEqualTo(MESSAGES);
    assertThat(seen.get(1, MESSAGES + 1).cardinality()).isEqualTo(MESSAGES);
  }

  private static final class Member {
    final Queue<String> values = new ConcurrentLinkedQueue<>();
    final AtomicInteger count = new AtomicInteger();
    final Consume consume;
    private final CompletableFuture<Long> running;

    Member(Consume consume) {
      this.consume = consume;
      RecordSink sink =
          record -> {
            values.add(Stored.text(record.value()));
            count.incrementAndGet();
          };
      this.running =
          CompletableFuture.supplyAsync(() -> consume.into(sink), task -> new Thread(task).start());
    }

    void stop() {
      consume.stop();
      assertThat(running.join()).isEqualTo(count.get());
    }
  }
}
