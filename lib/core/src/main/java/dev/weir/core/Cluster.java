package dev.weir.core;

import static org.apache.kafka.clients.CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;

import dev.weir.core.internal.Address;
import dev.weir.core.internal.ClientSettings;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How to reach a Kafka cluster: its address and ordinary client properties, such as those for TLS
 * and SASL. It is immutable, safe to share between threads, and holds no connection.
 *
 * <p>Every client that Weir opens gets these properties. They replace Weir's tuning defaults, such
 * as {@code batch.size}. They never replace a setting that one of Weir's promises rests on: the
 * serializers, {@code acks}, {@code enable.idempotence}, {@code retries}, {@code
 * max.in.flight.requests.per.connection}, {@code transactional.id}, {@code group.id}, {@code
 * group.instance.id}, {@code enable.auto.commit}, {@code isolation.level} and {@code
 * allow.auto.create.topics}. So a file written for another application is safe to use.
 */
public final class Cluster {
  private static final String PREFIX_PROPERTY = "weir.prefix";

  private final Map<String, String> properties;

  private Cluster(Map<String, String> properties, String source) {
    String servers = properties.get(BOOTSTRAP_SERVERS_CONFIG);
    if (servers == null) {
      throw new WeirException(
          "There is no bootstrap.servers in " + source + ". Add it, as host:port.");
    }
    var checked = new HashMap<>(properties);
    checked.put(BOOTSTRAP_SERVERS_CONFIG, text(Address.parseAll(servers)));
    this.properties = Map.copyOf(checked);
    if (!prefix().matches("[\\w.-]{0,64}")) {
      throw new WeirException(
          "%s starts topic names, so it has up to 64 letters, digits, '.', '_' or '-', unlike '%s'."
              .formatted(PREFIX_PROPERTY, prefix()));
    }
  }

  /** The cluster at {@code host:port}, or at several of them with commas between. */
  public static Cluster at(String bootstrapServers) {
    return from(Map.of(BOOTSTRAP_SERVERS_CONFIG, bootstrapServers));
  }

  /** The cluster that a client properties file in UTF-8 describes. */
  public static Cluster from(Path propertiesFile) {
    return new Cluster(ClientSettings.read(propertiesFile), propertiesFile.toString());
  }

  /** The cluster that these client properties describe. */
  public static Cluster from(Map<String, ?> properties) {
    var texts = new HashMap<String, String>();
    properties.forEach((name, value) -> texts.put(name, text(Objects.requireNonNull(value, name))));
    return new Cluster(texts, "the client properties");
  }

  /** The cluster that {@code WEIR_BOOTSTRAP_SERVER} names. Pass {@link System#getenv()}. */
  public static Cluster fromEnvironment(Map<String, String> environment) {
    Map<String, String> properties = ClientSettings.fromEnvironment(environment);
    if (!properties.containsKey(BOOTSTRAP_SERVERS_CONFIG)) {
      throw new WeirException("WEIR_BOOTSTRAP_SERVER is not set. Set it to a broker's host:port.");
    }
    return from(properties);
  }

  /** A copy with one more Kafka client property. */
  public Cluster with(String name, String value) {
    var changed = new HashMap<>(properties);
    changed.put(name, value);
    return from(changed);
  }

  /** A copy with another {@link #prefix}. What Weir stored under the old one is not seen. */
  public Cluster withPrefix(String prefix) {
    return with(PREFIX_PROPERTY, prefix);
  }

  /**
   * What starts the name of each topic, group and transactional id that Weir makes for itself: the
   * property {@code weir.prefix}, or else {@code weir.} with its dot.
   */
  public String prefix() {
    return properties.getOrDefault(PREFIX_PROPERTY, "weir.");
  }

  public String bootstrapServers() {
    return Objects.requireNonNull(properties.get(BOOTSTRAP_SERVERS_CONFIG));
  }

  /** One property, which may also be one that Kafka ignores, like {@code schema.registry.url}. */
  public Optional<String> property(String name) {
    return Optional.ofNullable(properties.get(name));
  }

  /** The properties for any Kafka client, in a new map that the caller may change. */
  public Map<String, Object> clientProperties() {
    return new HashMap<>(properties);
  }

  /** The address alone, so that logging a cluster never shows a secret. */
  @Override
  public String toString() {
    return bootstrapServers();
  }

  private static String text(Object value) {
    if (value instanceof Collection<?> items) {
      return items.stream().map(Cluster::text).collect(Collectors.joining(","));
    }
    return value instanceof Class<?> type ? type.getName() : value.toString();
  }
}
