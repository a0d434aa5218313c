package dev.weir.core.internal.groups;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Group;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
  /** A member is the topics that it has partition 0 of, one letter each. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          STABLE      | a,,  | 2 of 3 members are idle because the topic has 1 partition.
          STABLE      | a,b, | 1 of 3 members is idle because the topics have 2 partitions.
          STABLE      | ab,  | 1 of 2 members is idle although the topics have 2 partitions.
          STABLE      | ,    | No member has a partition.
          RECONCILING | a,   | The group is rebalancing
          """)
  void idleMembersAreExplained(GroupState state, String assignments, String finding) {
    List<Group.Member> members =
        Arrays.stream(assignments.split(",", -1)).map(FindingsTest::member).toList();
    var roster =
        new Roster(
            new Group.Summary("billing", Group.Type.CONSUMER, "classic", state),
            OptionalInt.of(0),
            Optional.of("range"),
            Optional.of(members));

    assertThat(Findings.of(roster, List.of(), new Logs(Map.of(), Set.of(), Map.of()), Map.of()))
        .singleElement()
        .asString()
        .startsWith(finding);
  }

  private static Group.Member member(String topics) {
    var assignment =
        topics.chars().mapToObj(topic -> new TopicPartition(Character.toString(topic), 0)).toList();
    return new Group.Member("id", Optional.empty(), "client", "/127.0.0.1", assignment);
  }
}
