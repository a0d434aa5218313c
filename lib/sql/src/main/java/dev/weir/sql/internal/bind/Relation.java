package dev.weir.sql.internal.bind;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.expression.Expr;
import dev.weir.columnar.internal.function.Expressions;
import dev.weir.pipeline.internal.plan.Plan;
import dev.weir.sql.SqlException;
import dev.weir.sql.internal.syntax.Names;
import dev.weir.sql.internal.syntax.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A plan, and the names by which a query reaches its columns.
 *
 * @param name what may stand before a column's name, or empty
 */
record Relation(Plan plan, String name, List<Column> columns) {
  /** The plan's column at this index. {@code SELECT *} leaves out a hidden one. */
  record Column(String name, int index, boolean hidden) {}

  static Relation of(Plan plan) {
    List<String> names = plan.schema().names();
    return new Relation(
        plan,
        "",
        IntStream.range(0, names.size())
            .mapToObj(i -> new Column(names.get(i), i, false))
            .toList());
  }

  Relation as(String alias) {
    return new Relation(plan, alias, columns);
  }

  /** The same names over a plan that starts with the same columns. */
  Relation over(Plan other) {
    return new Relation(other, name, columns);
  }

  /** With one more column in the plan, at its end, which no name reaches. */
  Relation with(Expr extra, String label) {
    DataType.Row schema = plan.schema();
    var values = new ArrayList<Expr>();
    for (int i = 0; i < schema.fields().size(); i++) {
      values.add(Expressions.column(schema, i));
    }
    values.add(extra);
    var labels = new ArrayList<>(schema.names());
    labels.add(label);
    return over(new Plan.Project(plan, values, Names.distinct(labels)));
  }

  List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  List<String> visibleNames() {
    return columns.stream().filter(column -> !column.hidden()).map(Column::name).toList();
  }

  /**
   * The column or nested field at a path such as {@code orders.customer.name}, or null if the path
   * starts with no column.
   *
   * @param spans where each part of the path was written
   */
  @Nullable Expr find(List<String> path, IntFunction<Span> spans) {
    int first = isQualified(path, spans) ? 1 : 0;
    int found = Names.find(path.get(first), names(), spans.apply(first));
    if (found < 0) {
      return null;
    }
    Column column = columns.get(found);
    DataType type = plan.schema().fields().get(column.index()).type();
    Expr value = new Expr.ColumnRef(column.index(), column.name(), type);
    for (int i = first + 1; i < path.size(); i++) {
      value = field(value, path.get(i), spans.apply(i));
    }
    return value;
  }

  Expr resolve(List<String> path, IntFunction<Span> spans) {
    Expr found = find(path, spans);
    if (found == null) {
      int part = isQualified(path, spans) ? 1 : 0;
      throw missing(path.get(part), spans.apply(part), path.size() > 1 && part == 0);
    }
    return found;
  }

  static Expr field(Expr parent, String name, Span where) {
    if (parent.type() instanceof DataType.Row row && Names.find(name, row.names(), where) < 0) {
      String near = Names.suggestion(name, row.names());
      throw where.error(
          "There is no field %s here.%s"
              .formatted(
                  Names.quoted(name),
                  near.isEmpty() && !row.fields().isEmpty()
                      ? " The fields are " + Names.list(row.names()) + "."
                      : near));
    }
    return where.blame(() -> Expressions.field(parent, name));
  }

  /** A column that shares the table's name keeps its fields, unless the table has such a column. */
  private boolean isQualified(List<String> path, IntFunction<Span> spans) {
    return path.size() > 1
        && path.get(0).equalsIgnoreCase(name)
        && (Names.find(path.get(1), names(), spans.apply(1)) >= 0
            || Names.find(path.get(0), names(), spans.apply(0)) < 0);
  }

  private SqlException missing(String typed, Span where, boolean mayBeTable) {
    var known = new ArrayList<>(typed.startsWith("_") ? names() : visibleNames());
    known.add(mayBeTable ? name : "");
    known.remove("");
    String advice =
        names().stream()
            .filter(column -> isSpelledAround(column, typed, where))
            .findFirst()
            .map(column -> " Write " + Names.quoted(column) + " in backticks.")
            .orElseGet(() -> Names.suggestion(typed, known));
    if (where.text().startsWith("\"")) {
      advice += " Double quotes make a name. For text, write '" + typed.replace("'", "''") + "'.";
    } else if (advice.isEmpty()) {
      advice = elsewhere(typed, mayBeTable);
    }
    return where.error(
        "There is no %s %s.%s"
            .formatted(mayBeTable ? "table or column" : "column", Names.quoted(typed), advice));
  }

  /** Without quotes, a name such as {@code user-id} falls apart, and only a part is looked up. */
  private static boolean isSpelledAround(String column, String part, Span where) {
    int at = Names.capitals(column).indexOf(Names.capitals(part));
    return at >= 0
        && where.script().regionMatches(true, where.start() - at, column, 0, column.length());
  }

  private String elsewhere(String typed, boolean mayBeTable) {
    if (columns.isEmpty()) {
      return " The query has no FROM.";
    }
    if (mayBeTable && !name.isEmpty()) {
      return " The table is called " + Names.quoted(name) + " here.";
    }
    DataType.Row schema = plan.schema();
    for (Column column : columns) {
      if (column.name().equalsIgnoreCase("__" + typed)) {
        return " Did you mean " + Names.quoted(column.name()) + "?";
      }
      if (schema.fields().get(column.index()).type() instanceof DataType.Row row
          && row.names().stream().anyMatch(typed::equalsIgnoreCase)) {
        return " Did you mean " + Names.quoted(column.name()) + "." + Names.quoted(typed) + "?";
      }
    }
    return " The columns are " + Names.list(visibleNames()) + ".";
  }
}
