package dev.weir.core;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.CommonClientConfigs;

/**
 * How to reach a Kafka cluster: its address and ordinary client properties. It is immutable, safe
 * to share between threads, and holds no connection.
 */
public final class Cluster {
  private final Map<String, String> properties;

  private Cluster(Map<String, String> properties) {
    this.properties = Map.copyOf(properties);
  }

  /** The cluster at {@code host:port}, or at several of them with commas between. */
  public static Cluster at(String bootstrapServers) {
    return new Cluster(Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers));
  }

  /** A copy with one more Kafka client property. */
  public Cluster with(String name, String value) {
    var changed = new HashMap<>(properties);
    changed.put(name, value);
    return new Cluster(changed);
  }

  public String bootstrapServers() {
    return Objects.requireNonNull(properties.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG));
  }

  /** The properties for any Kafka client, in a new map that the caller may change. */
  public Map<String, Object> clientProperties() {
    return new HashMap<>(properties);
  }

  @Override
  public String toString() {
    return bootstrapServers();
  }
}
