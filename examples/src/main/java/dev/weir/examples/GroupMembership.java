package dev.weir.examples;

import dev.weir.core.Cluster;
import dev.weir.core.Group;
import dev.weir.core.Groups;
import dev.weir.core.Topics;
import dev.weir.local.LocalKafka;
import dev.weir.tools.Consume;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.common.GroupState;

/** A partition goes to one member of a group. So of three members on two partitions, one idles. */
public final class GroupMembership {
  private GroupMembership() {}

  public static void main(String[] args) throws InterruptedException {
    try (var kafka = LocalKafka.start()) {
      run(kafka.cluster(), System.out);
    }
  }

  static void run(Cluster cluster, PrintStream out) throws InterruptedException {
    try (var topics = Topics.on(cluster);
        var groups = Groups.on(cluster)) {
      topics.create(new NewTopic("orders", 2, (short) 1));
      var members = new ArrayList<Consume>();
      var threads = new ArrayList<Thread>();
      for (int size = 1; size <= 3; size++) {
        Consume member = Consume.from(cluster, "orders").group("kitchen", GroupProtocol.CONSUMER);
        var thread = new Thread(() -> member.into(record -> {}));
        thread.start();
        members.add(member);
        threads.add(thread);

        Group group = settled(groups, size);
        out.println("Partitions per member: " + shares(group));
        group.findings().forEach(out::println);
      }
      members.forEach(Consume::stop);
      for (Thread thread : threads) {
        thread.join();
      }
    }
  }

  /** Waits until the group has this many members, and has divided the partitions among them. */
  private static Group settled(Groups groups, int size) throws InterruptedException {
    while (true) {
      if (groups.list().stream().anyMatch(group -> group.name().equals("kitchen"))) {
        Group group = groups.describe("kitchen");
        if (group.summary().state() == GroupState.STABLE && shares(group).size() == size) {
          return group;
        }
      }
      Thread.sleep(100);
    }
  }

  private static List<Integer> shares(Group group) {
    return group.members().orElseThrow().stream()
        .map(member -> member.assignment().size())
        .sorted()
        .toList();
  }
}
