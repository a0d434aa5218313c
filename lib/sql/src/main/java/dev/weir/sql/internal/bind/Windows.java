package dev.weir.sql.internal.bind;

import dev.weir.columnar.internal.expression.Expr;
import dev.weir.columnar.internal.function.Expressions;
import dev.weir.columnar.internal.function.TumblingWindow;
import dev.weir.core.internal.NearNames;
import dev.weir.pipeline.internal.plan.Plan;
import dev.weir.sql.internal.bind.Relation.Column;
import dev.weir.sql.internal.syntax.Names;
import dev.weir.sql.internal.syntax.Tree;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** TUMBLE, as a table function and in GROUP BY. */
final class Windows {
  static final String EXAMPLE = "Write FROM TUMBLE(TABLE t, DESCRIPTOR(time), INTERVAL '1' HOUR).";

  private static final List<String> BOUNDS = List.of("window_start", "window_end", "window_time");
  private static final List<String> PARAMETERS =
      List.of("DATA", "TIMECOL", "SIZE", "OFFSET", "ZONE");

  private Windows() {}

  /** The arguments of the table function in their order, whether or not they were named. */
  static List<SqlNode> arguments(Tree tree, SqlCall tumble) {
    var byPosition = new TreeMap<Integer, SqlNode>();
    for (SqlNode argument : tumble.getOperandList()) {
      int position = byPosition.size();
      SqlNode value = argument;
      if (argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
        SqlIdentifier name = ((SqlCall) argument).operand(1);
        position = PARAMETERS.indexOf(Names.capitals(name.getSimple()));
        value = Calls.operand(argument, 0);
      }
      if (position < 0 || byPosition.put(position, value) != null) {
        throw tree.error(
            argument, "TUMBLE takes each of " + String.join(", ", PARAMETERS) + " once.");
      }
    }
    var arguments = new ArrayList<>(byPosition.values());
    if (byPosition.headMap(3).size() < 3
        || !Calls.function(arguments.get(1)).equals("DESCRIPTOR")
        || Calls.children(arguments.get(1)).size() != 1) {
      throw tree.error(tumble, "TUMBLE takes a table, one time column and a size. " + EXAMPLE);
    }
    return arguments;
  }

  /** Reads a size, then an offset, a time zone or both. */
  static TumblingWindow window(Tree tree, List<SqlNode> arguments) {
    SqlNode size = arguments.get(0);
    SqlNode last = arguments.get(arguments.size() - 1);
    boolean zoned = arguments.size() > 1 && last instanceof SqlCharStringLiteral;
    int intervals = arguments.size() - (zoned ? 1 : 0);
    if (intervals > 2) {
      throw tree.error(last, "After its size, TUMBLE takes only an offset and a time zone.");
    }
    Duration length = duration(tree, size);
    Duration offset = intervals == 2 ? duration(tree, arguments.get(1)) : Duration.ZERO;
    ZoneId zone = zoned ? zone(tree, (SqlCharStringLiteral) last) : ZoneOffset.UTC;
    return tree.blame(size, () -> TumblingWindow.of(length, offset, zone));
  }

  /** The input with the three window columns at the end of its plan, and no names for them. */
  static Relation assign(Context context, Relation input, SqlNode timeNode, TumblingWindow window) {
    Expr time = ExpressionBinder.overRows(context, input, "TUMBLE").bind(timeNode);
    Tree tree = context.tree();
    // Checks the type now, while the place is known.
    tree.blame(timeNode, () -> Expressions.windowStart(window, time));
    if (time instanceof Expr.ColumnRef column) {
      return input.over(new Plan.Tumble(input.plan(), column.index(), window));
    }
    Plan timed = input.with(time, tree.text(timeNode)).plan();
    return input.over(new Plan.Tumble(timed, timed.schema().fields().size() - 1, window));
  }

  /** Names the columns that {@link #assign} added. They replace any others of the same names. */
  static Relation named(Relation assigned) {
    var columns = new ArrayList<>(assigned.columns());
    columns.removeIf(column -> BOUNDS.contains(column.name()));
    for (int i = 0; i < BOUNDS.size(); i++) {
      columns.add(new Column(BOUNDS.get(i), firstBound(assigned) + i, false));
    }
    return new Relation(assigned.plan(), assigned.name(), columns);
  }

  static int firstBound(Relation assigned) {
    return assigned.plan().schema().fields().size() - BOUNDS.size();
  }

  private static Duration duration(Tree tree, SqlNode interval) {
    return tree.blame(interval, () -> Interval.of(interval).duration());
  }

  private static ZoneId zone(Tree tree, SqlCharStringLiteral literal) {
    String name = literal.getValueAs(String.class);
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      String near = NearNames.suggestion(name, ZoneId.getAvailableZoneIds());
      throw tree.error(
          literal,
          "There is no time zone '%s'.%s"
              .formatted(
                  name, near.isEmpty() ? " Write it like 'Europe/Paris' or '+02:00'." : near));
    }
  }
}
