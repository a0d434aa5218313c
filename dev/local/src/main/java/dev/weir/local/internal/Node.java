package dev.weir.local.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.Server;
import kafka.server.SharedServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.MetadataCache;
import org.apache.kafka.metadata.bootstrap.BootstrapMetadata;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.fault.LoggingFaultHandler;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One Kafka server: a broker, the controller, or both. It is put together as {@link
 * KafkaRaftServer} does it, except that the two roles start and stop separately, and a fault is
 * logged instead of halting the caller's JVM.
 */
final class Node {
  private static final Duration HAND_OVER_TIMEOUT = Duration.ofSeconds(15);

  private final KafkaConfig config;
  private final Path directory;
  private final String clusterId;
  private final Map<Integer, InetSocketAddress> voters;
  private final Ports ports;

  private @Nullable Opened withController;
  private @Nullable ControllerServer controller;
  private volatile @Nullable BrokerServer broker;

  private record Opened(SharedServer server, BootstrapMetadata bootstrap) {}

  /** Checks the properties, and touches nothing yet. */
  Node(
      Map<String, String> properties,
      Path directory,
      String clusterId,
      Map<Integer, InetSocketAddress> voters,
      Ports ports) {
    this.config = KafkaConfig.apply(properties, false);
    this.directory = directory;
    this.clusterId = clusterId;
    this.voters = voters;
    this.ports = ports;
  }

  int id() {
    return config.nodeId();
  }

  void formatIfNew() throws Exception {
    if (Files.exists(directory.resolve("meta.properties"))) {
      return;
    }
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
        .setNodeId(id())
        .setClusterId(clusterId)
        .setControllerListenerName(Listener.CONTROLLER.name())
        .addDirectory(directory.toString())
        .setMetadataLogDirectory(directory.toString())
        .run();
  }

  void startController() {
    withController = open();
    controller =
        new ControllerServer(
            withController.server(), KafkaRaftServer.configSchema(), withController.bootstrap());
    controller.startup();
  }

  void stopController() {
    if (controller != null) {
      controller.shutdown();
      controller = null;
    }
  }

  void startBroker() {
    var starting = new BrokerServer((withController != null ? withController : open()).server());
    starting.startup();
    broker = starting;
  }

  void stopBroker() {
    BrokerServer stopping = broker;
    broker = null;
    if (stopping != null) {
      stopping.shutdown(HAND_OVER_TIMEOUT);
    }
  }

  boolean brokerRuns() {
    return broker != null;
  }

  /** What this node's running broker tells clients about the cluster. */
  MetadataCache metadata() {
    return Objects.requireNonNull(broker).metadataCache();
  }

  private Opened open() {
    var stored = KafkaRaftServer.initializeLogDirs(config, LoggerFactory.getLogger(Node.class), "");
    var server =
        new SharedServer(
            config,
            stored._1(),
            Time.SYSTEM,
            Server.initializeMetrics(config, Time.SYSTEM, clusterId),
            CompletableFuture.completedFuture(voters),
            List.of(),
            (name, fatal, action) -> new LoggingFaultHandler(name, action),
            ports);
    return new Opened(server, stored._2());
  }
}
