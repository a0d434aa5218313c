package dev.weir.queue.internal.inspect;

import dev.weir.core.WeirException;
import dev.weir.core.internal.Connection;
import dev.weir.core.internal.TopicRequests;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/** Offsets for every partition of a topic, in a new map. A topic that does not exist has none. */
public final class Offsets {
  private Offsets() {}

  public static Map<TopicPartition, Long> starts(Connection kafka, String topic) {
    return of(kafka, topic, OffsetSpec.earliest());
  }

  /** These include open transactions. */
  public static Map<TopicPartition, Long> ends(Connection kafka, String topic) {
    return of(kafka, topic, OffsetSpec.latest());
  }

  public static Map<TopicPartition, Long> of(Connection kafka, String topic, OffsetSpec which) {
    var offsets = new HashMap<TopicPartition, Long>();
    Optional<TopicDescription> found = kafka.find(topic);
    if (found.isPresent()) {
      new TopicRequests(kafka)
          .offsets(found.get(), which)
          .forEach(
              (partition, offset) -> offsets.put(new TopicPartition(topic, partition), offset));
      if (offsets.size() < found.get().partitions().size()) {
        throw new WeirException(
            "A partition of '%s' has no leader. Check that all brokers are up.".formatted(topic));
      }
    }
    return offsets;
  }
}
