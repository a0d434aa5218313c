package dev.weir.cli;

import dev.weir.cli.groups.PlanPrinter;
import dev.weir.core.Group;
import dev.weir.core.Groups;
import dev.weir.core.Reset;
import dev.weir.core.ResetPlan;
import dev.weir.core.internal.Access;
import dev.weir.tools.OffsetsFile;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    name = "reset",
    aliases = "--reset-offsets",
    description = "Move a group's offsets. Without --execute, only show what that would do.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  weir groups reset billing --topic orders --to-datetime 2026-03-04T09:30",
      "  weir groups reset billing --topic orders:0,1 --shift-by -100 --execute",
      "  weir groups reset billing --all-topics --to-current --export > offsets.csv"
    })
final class ResetCommand extends GroupsCommand.OnOne {
  @Option(
      names = {"--topic", "--input-topic"},
      paramLabel = "TOPIC[:0,1]",
      description = "A topic, or some of its partitions. May be repeated.")
  private List<String> topics = new ArrayList<>();

  @Option(names = "--all-topics", description = "Each partition that the group has an offset in.")
  private boolean allTopics;

  @Option(names = "--to-earliest", description = "To the first record that is left.")
  private boolean toEarliest;

  @Option(names = "--to-latest", description = "To the end.")
  private boolean toLatest;

  @Option(names = "--to-current", description = "To where it is, which suits --export.")
  private boolean toCurrent;

  @Option(names = "--to-offset", paramLabel = "N", description = "To this offset.")
  private @Nullable Long offset;

  @Option(
      names = "--to-datetime",
      paramLabel = "TIME",
      converter = Arguments.Time.class,
      description = "To the first record from this time on. No zone means UTC.")
  private @Nullable Instant time;

  @Option(
      names = "--by-duration",
      paramLabel = "DURATION",
      converter = GroupsCommand.Length.class,
      description = "To the time this long ago, such as 2h.")
  private @Nullable Duration ago;

  @Option(names = "--shift-by", paramLabel = "N", description = "Forward, or back if negative.")
  private @Nullable Long shift;

  @Option(names = "--from-file", paramLabel = "CSV", description = "To the offsets of an --export.")
  private @Nullable Path file;

  @Option(names = "--dry-run", description = "Move nothing. This is the default.")
  private boolean dryRun;

  @Option(names = "--execute", description = "Move the offsets, and read them back.")
  private boolean execute;

  @Option(names = "--export", description = "Print the new offsets as topic,partition,offset.")
  private boolean export;

  @Option(names = "--create", description = "Create the group if it does not exist.")
  private boolean create;

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      description = "What --create creates: consumer, the default, or share.")
  private Group.@Nullable Type type;

  @Override
  int run() {
    String name = group();
    checkFlags();
    Reset reset = choose(Reset.of(name, target(name)));
    if (reset.target() instanceof Reset.Time at) {
      terminal().note("Going to the first record at or after " + at.time() + " (UTC).");
    }
    try (var groups = Groups.on(cluster())) {
      ResetPlan plan = groups.preview(reset);
      boolean moved = execute && groups.apply(plan, undoDirectory());
      var printer = new PlanPrinter(terminal(), options().json);
      if (export) {
        terminal().print(OffsetsFile.format(plan).stripTrailing());
        printer.summarise(plan);
      } else {
        printer.print(plan);
      }
      terminal().note(outcome(name, moved));
    }
    return ExitCode.OK;
  }

  private String outcome(String name, boolean moved) {
    if (moved) {
      String word =
          name.startsWith("-") ? "--group=" + Access.shellWord(name) : Access.shellWord(name);
      return "Moved the offsets, and read them back. To restore them: weir groups undo " + word;
    }
    return execute
        ? "The group is there already, so nothing was moved."
        : "Nothing was moved. To apply this, add --execute.";
  }

  private void checkFlags() {
    long targets =
        Stream.of(toEarliest, toLatest, toCurrent).filter(given -> given).count()
            + Stream.of(offset, time, ago, shift, file).filter(Objects::nonNull).count();
    refuseIf(
        targets != 1,
        "Give one of --to-earliest, --to-latest, --to-current, --to-offset, --to-datetime,"
            + " --by-duration, --shift-by and --from-file.");
    refuseIf(allTopics && !topics.isEmpty(), "Give --topic or --all-topics, but not both.");
    refuseIf(
        !allTopics && topics.isEmpty() && file == null,
        "Choose what moves, with --topic or --all-topics.");
    refuseIf(dryRun && execute, "Give --dry-run or --execute, but not both.");
    refuseIf(export && options().json, "--export prints CSV. Leave out --json or --export.");
    refuseIf(type != null && !create, "--type is for --create. An existing group's type is known.");
  }

  private Reset.Target target(String name) {
    if (offset != null) {
      return new Reset.Offset(offset);
    }
    if (time != null) {
      return new Reset.Time(time);
    }
    if (ago != null) {
      return new Reset.Time(Instant.now().truncatedTo(ChronoUnit.MILLIS).minus(ago));
    }
    if (shift != null) {
      return new Reset.Shift(shift);
    }
    if (file != null) {
      return OffsetsFile.read(file, name);
    }
    if (toCurrent) {
      return Reset.Place.CURRENT;
    }
    return toEarliest ? Reset.Place.EARLIEST : Reset.Place.LATEST;
  }

  private Reset choose(Reset whole) {
    Reset reset =
        create ? whole.creating(Objects.requireNonNullElse(type, Group.Type.CONSUMER)) : whole;
    for (String choice : topics) {
      refuseIf(
          !Pattern.matches("[\\w.-]+(:[\\d, ]*\\d)?", choice),
          "Write --topic as orders or as orders:0,1, and repeat it for another topic, unlike '%s'."
              .formatted(choice));
      String[] words = choice.split("[:, ]+", -1);
      if (words.length == 1) {
        reset = reset.withTopic(choice);
      }
      for (int i = 1; i < words.length; i++) {
        refuseIf(words[i].length() > 9, "There is no partition " + words[i] + ".");
        reset = reset.withPartition(words[0], Integer.parseInt(words[i]));
      }
    }
    return reset;
  }

  private void refuseIf(boolean wrong, String message) {
    if (wrong) {
      throw wrongCall(message);
    }
  }
}
