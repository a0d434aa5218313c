package dev.weir.cli.groups;

import static dev.weir.cli.groups.Cells.NONE;
import static dev.weir.cli.terminal.Table.Column.number;
import static dev.weir.cli.terminal.Table.Column.text;

import dev.weir.cli.terminal.JsonLine;
import dev.weir.cli.terminal.Table;
import dev.weir.cli.terminal.Terminal;
import dev.weir.core.ResetPlan;
import java.util.List;
import java.util.StringJoiner;

/** A reset or an undo, as a table or as JSON lines. */
public record PlanPrinter(Terminal terminal, boolean json) {

  public void print(ResetPlan plan) {
    if (json) {
      plan.moves().forEach(move -> line(plan, move).printTo(terminal));
    } else {
      printTable(plan);
    }
    summarise(plan);
  }

  /** The warnings and the totals, on standard error. */
  public void summarise(ResetPlan plan) {
    plan.warnings().forEach(warning -> terminal.note("warning: " + warning));
    long counted = plan.moves().stream().filter(PlanPrinter::isCounted).count();
    if (counted > 0) {
      String where =
          counted == plan.moves().size()
              ? "In all"
              : "In the partitions with an old and a new offset";
      terminal.note(
          "%s, %s will be read again, and %s skipped."
              .formatted(where, plan.readAgain(), plan.skipped()));
    }
  }

  private static boolean isCounted(ResetPlan.Move move) {
    return move.oldOffset().isPresent() && move.newOffset().isPresent();
  }

  private void printTable(ResetPlan plan) {
    var table =
        new Table(
            terminal,
            List.of(
                text("topic"),
                number("partition"),
                number("old_offset"),
                number("new_offset"),
                number("read_again"),
                number("skipped"),
                text("note")));
    for (ResetPlan.Move move : plan.moves()) {
      table.add(
          List.of(
              move.partition().topic(),
              String.valueOf(move.partition().partition()),
              Cells.number(move.oldOffset(), NONE),
              Cells.number(move.newOffset(), NONE),
              isCounted(move) ? Cells.count(move.readAgain()) : NONE,
              isCounted(move) ? Cells.count(move.skipped()) : NONE,
              move.note().isEmpty() ? NONE : move.note()));
    }
    table.flush();
  }

  private static JsonLine line(ResetPlan plan, ResetPlan.Move move) {
    var note = new StringJoiner("; ");
    if (!move.note().isEmpty()) {
      note.add(move.note());
    }
    if (move.readAgain().records() > 0) {
      note.add(move.readAgain() + " will be read again");
    }
    if (move.skipped().records() > 0) {
      note.add(move.skipped() + " will be skipped");
    }
    return new JsonLine()
        .with("group", plan.group())
        .with("topic", move.partition().topic())
        .with("partition", move.partition().partition())
        .with("old_offset", move.oldOffset())
        .with("new_offset", move.newOffset())
        .with("note", note.toString());
  }
}
