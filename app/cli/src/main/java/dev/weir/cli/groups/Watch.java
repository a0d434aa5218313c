package dev.weir.cli.groups;

import static dev.weir.cli.groups.Cells.NONE;
import static dev.weir.cli.groups.Cells.UNKNOWN;
import static dev.weir.cli.terminal.Table.Column.number;
import static dev.weir.cli.terminal.Table.Column.text;

import dev.weir.cli.terminal.JsonLine;
import dev.weir.cli.terminal.Table;
import dev.weir.cli.terminal.Terminal;
import dev.weir.core.Group;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Prints one description of a group after another, with its pace. For use by one thread. */
public final class Watch {
  /** Members commit every 5s by default, so the pace over a single interval would jump about. */
  private static final Duration WINDOW = Duration.ofSeconds(30);

  private final GroupPrinter printer;
  private final Terminal terminal;
  private final Set<GroupPrinter.View> views;
  private final Table table;
  private final Deque<Group> recent = new ArrayDeque<>();

  public Watch(GroupPrinter printer, Set<GroupPrinter.View> views) {
    this.printer = printer;
    this.terminal = printer.terminal();
    this.views = views;
    this.table =
        new Table(
            terminal,
            List.of(
                text("time"),
                number("members"),
                number("lag_records"),
                number("lag_time"),
                number("consumed/s"),
                number("produced/s"),
                text("catches_up")));
  }

  public void add(Group group) {
    Group previous = recent.peekLast();
    if (previous != null && group.paceSince(previous).isEmpty()) {
      recent.clear();
    }
    while (recent.size() > 1 && recent.getFirst().seenAt().plus(WINDOW).isBefore(group.seenAt())) {
      recent.removeFirst();
    }
    Optional<Group.Pace> pace = Optional.ofNullable(recent.peekFirst()).flatMap(group::paceSince);
    recent.addLast(group);

    if (printer.json()) {
      printer.lines(group, views).forEach(line -> withPace(line, group, pace).printTo(terminal));
    } else if (previous == null) {
      printer.describe(group, views);
      terminal.print("");
      printRow(group, pace);
      return;
    } else {
      printRow(group, pace);
    }
    List<String> told =
        previous == null ? List.of() : previous.findings().stream().map(Watch::gist).toList();
    group.findings().stream()
        .filter(finding -> !told.contains(gist(finding)))
        .forEach(terminal::note);
    terminal.flush();
  }

  private void printRow(Group group, Optional<Group.Pace> pace) {
    Optional<Duration> oldest =
        group.partitions().stream()
            .flatMap(each -> each.age().stream())
            .max(Comparator.naturalOrder());
    boolean lags = Cells.records(group.lag()).orElse(1) > 0;
    table.add(
        List.of(
            group.seenAt().truncatedTo(ChronoUnit.SECONDS).toString(),
            Cells.number(GroupPrinter.memberCount(group), UNKNOWN),
            Cells.count(group.lag()),
            Cells.length(oldest.filter(age -> !lags || !age.isZero()), UNKNOWN),
            pace.map(known -> rate(known.consumed()).toPlainString()).orElse(NONE),
            pace.map(known -> rate(known.produced()).toPlainString()).orElse(NONE),
            pace.map(Watch::outlook).orElse(NONE)));
    table.flush();
  }

  private static String outlook(Group.Pace pace) {
    if (pace.timeToCatchUp().isEmpty()) {
      return "never, at this rate";
    }
    return pace.timeToCatchUp().get().isZero()
        ? "caught up"
        : "in " + Cells.length(pace.timeToCatchUp(), UNKNOWN);
  }

  private static JsonLine withPace(JsonLine line, Group group, Optional<Group.Pace> pace) {
    return line.with("time", group.seenAt().truncatedTo(ChronoUnit.MILLIS).toString())
        .withDecimal("consumed_per_second", pace.map(known -> rate(known.consumed())))
        .withDecimal("produced_per_second", pace.map(known -> rate(known.produced())))
        .withDecimal("catch_up_seconds", Cells.seconds(pace.flatMap(Group.Pace::timeToCatchUp)));
  }

  private static BigDecimal rate(double perSecond) {
    return BigDecimal.valueOf(perSecond).setScale(1, RoundingMode.HALF_UP);
  }

  /** A finding is not news again because its count of records has changed. */
  private static String gist(String finding) {
    return finding.replaceAll("\\d+ records?( is| are)?", "");
  }
}
