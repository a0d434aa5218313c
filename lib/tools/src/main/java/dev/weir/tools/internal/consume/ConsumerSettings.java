package dev.weir.tools.internal.consume;

import dev.weir.core.internal.Connection;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Opens the consumer for a request. */
final class ConsumerSettings {
  private static final Map<String, Object> TUNING =
      Map.of(
          "client.id",
          "weir-consume",
          "max.poll.records",
          2_000,
          "fetch.max.bytes",
          8 << 20,
          "receive.buffer.bytes",
          -1,
          "enable.metrics.push",
          false);

  /** A classic member learns of a rebalance by its heartbeat, and is missed after its session. */
  private static final Map<String, Object> CLASSIC_TUNING =
      Map.of("heartbeat.interval.ms", 500, "session.timeout.ms", 10_000);

  private ConsumerSettings() {}

  static Consumer<byte[], byte[]> open(Connection kafka, Request request) {
    var required = new HashMap<String, Object>();
    // A jump over records that are gone is reported, never made in silence.
    required.put("auto.offset.reset", "none");
    if (request.group() != null) {
      required.put("group.id", request.group());
    }
    if (request.protocol() != null) {
      required.put("group.protocol", request.protocol().name());
    }
    Map<String, Object> properties = kafka.consumerProperties(TUNING, required);
    if (GroupProtocol.CONSUMER
        .name()
        .equalsIgnoreCase(String.valueOf(properties.get("group.protocol")))) {
      // The broker decides these under the consumer protocol, and the client refuses them.
      CLASSIC_TUNING.keySet().forEach(properties::remove);
    } else if (CLASSIC_TUNING.keySet().stream().noneMatch(properties::containsKey)) {
      properties.putAll(CLASSIC_TUNING);
    }
    if (request.untilEnd() || request.until() != null || request.max() < Long.MAX_VALUE) {
      // Closing waits for the fetch that is under way.
      properties.putIfAbsent("fetch.max.wait.ms", 50);
    }
    return kafka.client(KafkaConsumer::new, properties);
  }
}
