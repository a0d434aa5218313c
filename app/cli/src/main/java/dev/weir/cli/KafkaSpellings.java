package dev.weir.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options that Kafka's console producer and consumer have in common, for those used to them.
 */
final class KafkaSpellings {
  @Option(names = "--topic", hidden = true)
  @Nullable String topic;

  @Option(names = "--broker-list", hidden = true)
  private @Nullable String brokers;

  @Option(
      names = {"--producer.config", "--consumer.config"},
      hidden = true)
  private @Nullable Path file;

  @Option(
      names = {"--producer-property", "--consumer-property"},
      converter = GlobalOptions.Property.Converter.class,
      hidden = true)
  private List<GlobalOptions.Property> clientProperties = new ArrayList<>();

  @Option(
      names = {"--property", "--reader-property", "--formatter-property"},
      paramLabel = "KEY=VALUE",
      hidden = true)
  private Map<String, String> layout = new LinkedHashMap<>();

  /** Passes the connection's settings on, and refuses a layout property that is not known. */
  void applyTo(WeirCommand command, Set<String> knownLayout) {
    GlobalOptions options = command.options();
    options.bootstrapServer = options.bootstrapServer == null ? brokers : options.bootstrapServer;
    options.commandConfig = options.commandConfig == null ? file : options.commandConfig;
    options.addProperties(clientProperties);
    for (String name : layout.keySet()) {
      if (!knownLayout.contains(name)) {
        throw command.wrongCall(
            "--property takes %s, but not '%s'. Give a client property with -X."
                .formatted(String.join(", ", new TreeSet<>(knownLayout)), name));
      }
    }
  }

  Optional<String> property(String name) {
    return Optional.ofNullable(layout.get(name));
  }

  boolean isTrue(String name) {
    return Boolean.parseBoolean(layout.get(name));
  }
}
