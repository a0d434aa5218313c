package dev.weir.cli;

import static org.apache.kafka.clients.CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;

import dev.weir.core.Cluster;
import dev.weir.core.internal.ClientSettings;
import dev.weir.local.LocalKafka;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides which cluster a command talks to, and owns the temporary one if it comes to that. */
final class ClusterChoice implements AutoCloseable {
  private final Invocation invocation;
  private final GlobalOptions options;
  private @Nullable LocalKafka temporary;
  private @Nullable Cluster chosen;
  private boolean closed;

  ClusterChoice(Invocation invocation, GlobalOptions options) {
    this.invocation = invocation;
    this.options = options;
  }

  Cluster orLocalhost() {
    return choose(() -> "localhost:9092");
  }

  Cluster orTemporary() {
    return choose(this::startTemporary);
  }

  /** Chooses once: the properties file may be a pipe, and a command has one cluster. */
  private synchronized Cluster choose(Supplier<String> lastResort) {
    if (closed) {
      throw new IllegalStateException("The command has ended.");
    }
    if (chosen == null) {
      Map<String, String> properties = namedProperties();
      if (!properties.containsKey(BOOTSTRAP_SERVERS_CONFIG)) {
        properties.put(
            BOOTSTRAP_SERVERS_CONFIG,
            UpRecord.running(invocation.home()).stream()
                .findFirst()
                .map(UpRecord::bootstrapServers)
                .orElseGet(lastResort));
      }
      chosen = Cluster.from(properties);
    }
    return chosen;
  }

  /** Later sources override earlier ones. */
  private Map<String, String> namedProperties() {
    var properties = new HashMap<String, String>();
    if (options.commandConfig != null) {
      properties.putAll(ClientSettings.read(options.commandConfig));
    }
    properties.putAll(options.properties);
    properties.putAll(ClientSettings.fromEnvironment(invocation.environment()));
    if (options.bootstrapServer != null) {
      properties.put(BOOTSTRAP_SERVERS_CONFIG, options.bootstrapServer);
    }
    return properties;
  }

  private String startTemporary() {
    invocation
        .terminal()
        .note(
            "Starting a temporary embedded Kafka. To keep data, run 'weir up' or name a cluster with -b.");
    temporary = LocalKafka.start();
    return temporary.cluster().bootstrapServers();
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (temporary != null) {
      temporary.close();
    }
  }
}
