package dev.weir.cli;

import static picocli.CommandLine.ScopeType.INHERIT;

import dev.weir.cli.terminal.JsonLine;
import dev.weir.core.Topic;
import dev.weir.core.Topics;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.NewTopic;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The aliases with dashes, and {@code --topic}, are how Kafka's own tool is called. */
@Command(
    description = "List, describe, create and delete topics.",
    footerHeading = "%nExample:%n",
    footer = "  weir topics describe orders",
    subcommands = {
      TopicsCommand.ListAll.class,
      TopicsCommand.Describe.class,
      TopicsCommand.Create.class,
      TopicsCommand.Delete.class
    })
final class TopicsCommand {
  @Option(names = "--topic", scope = INHERIT, hidden = true)
  private @Nullable String topic;

  @Command(
      name = "list",
      aliases = "--list",
      description = "List the topics.",
      footerHeading = "%nExample:%n",
      footer = "  weir topics list --json")
  static final class ListAll extends WeirCommand {
    @Option(names = "--internal", description = "Also list Kafka's own topics.")
    private boolean internal;

    @Option(names = "--exclude-internal", hidden = true)
    private boolean excludeInternal;

    @Override
    int run() {
      boolean all = internal && !excludeInternal;
      try (var topics = Topics.on(cluster())) {
        new TopicPrinter(terminal(), options().json)
            .list(topics.list().stream().filter(topic -> all || !topic.internal()).toList());
      }
      return ExitCode.OK;
    }
  }

  /** A subcommand about one topic. */
  abstract static class OnOne extends WeirCommand {
    @ParentCommand private TopicsCommand parent;

    @Parameters(
        arity = "0..1",
        paramLabel = "TOPIC",
        hideParamSyntax = true,
        description = "The topic.")
    private @Nullable String word;

    abstract void run(Topics topics, String name) throws IOException;

    @Override
    final int run() throws IOException {
      String name = word == null ? parent.topic : word;
      if (name == null || (word != null && parent.topic != null)) {
        throw wrongCall("Name one topic.");
      }
      try (var topics = Topics.on(cluster())) {
        run(topics, name);
      }
      return ExitCode.OK;
    }

    final void announce(String name, String status, String sentence) {
      if (options().json) {
        new JsonLine().with("topic", name).with("status", status).printTo(terminal());
      } else {
        terminal().note(sentence.formatted(name));
      }
    }
  }

  @Command(
      name = "describe",
      aliases = "--describe",
      description = "Show a topic's partitions, replicas, offsets and changed settings.",
      footerHeading = "%nExample:%n",
      footer = "  weir topics describe orders")
  static final class Describe extends OnOne {
    @Override
    void run(Topics topics, String name) {
      new TopicPrinter(terminal(), options().json).describe(topics.describe(name));
    }
  }

  @Command(
      name = "create",
      aliases = "--create",
      description = "Create a topic.",
      footerHeading = "%nExample:%n",
      footer = "  weir topics create prices --partitions 6 --config cleanup.policy=compact")
  static final class Create extends OnOne {
    @Option(names = "--partitions", paramLabel = "N", description = "Default: the cluster's.")
    private @Nullable Integer partitions;

    @Option(
        names = "--replication-factor",
        paramLabel = "N",
        description = "Default: the cluster's.")
    private @Nullable Short replicas;

    @Option(
        names = "--config",
        paramLabel = "KEY=VALUE",
        description = "A setting of the topic. May be repeated.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--if-not-exists", description = "Do nothing if the topic exists.")
    private boolean ifMissing;

    @Override
    void run(Topics topics, String name) {
      if ((partitions != null && partitions < 1) || (replicas != null && replicas < 1)) {
        throw wrongCall("--partitions and --replication-factor must be 1 or more.");
      }
      var topic =
          new NewTopic(name, Optional.ofNullable(partitions), Optional.ofNullable(replicas))
              .configs(settings);
      if (!ifMissing) {
        topics.create(topic);
      } else if (!topics.createIfMissing(topic)) {
        announce(name, "exists", "Topic '%s' exists already, and was left as it is.");
        return;
      }
      announce(name, "created", "Created topic '%s'.");
    }
  }

  @Command(
      name = "delete",
      aliases = "--delete",
      description = "Delete a topic and its records.",
      footerHeading = "%nExample:%n",
      footer = "  weir topics delete scratch --yes")
  static final class Delete extends OnOne {
    @Mixin private Confirmation confirmation;

    @Option(names = "--if-exists", description = "Do nothing if there is no such topic.")
    private boolean ifExists;

    @Override
    void run(Topics topics, String name) throws IOException {
      if (ifExists && !topics.exists(name)) {
        announce(name, "missing", "There is no topic '%s', so nothing was deleted.");
        return;
      }
      Topic topic = topics.describe(name);
      confirmation.require(
          this,
          "delete topic '%s' (%s) on %s".formatted(name, TopicPrinter.contents(topic), cluster()));
      topics.delete(name);
      announce(name, "deleted", "Deleted topic '%s'.");
    }
  }
}
