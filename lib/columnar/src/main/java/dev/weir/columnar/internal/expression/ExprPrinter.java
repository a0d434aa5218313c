package dev.weir.columnar.internal.expression;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prints expressions much as SQL spells them, for plans and error messages. */
public final class ExprPrinter {
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_]*");
  private static final Pattern OPERAND = Pattern.compile("\\{}");

  private static final int LONGEST_BRIEF = 120;

  private ExprPrinter() {}

  public static String print(Expr expr) {
    if (expr instanceof Expr.ColumnRef column) {
      return name(column.name());
    } else if (expr instanceof Expr.Literal literal) {
      return literal(literal);
    } else if (expr instanceof Expr.FieldAccess access) {
      return print(access.row()) + "." + name(access.field());
    } else if (expr instanceof Expr.Call call) {
      return call(call);
    }
    List<Expr> operands = expr.operands();
    Expr.Form form = ((Expr.Special) expr).form();
    return switch (form) {
      case AND, OR -> operands.stream().map(ExprPrinter::nested).collect(joining(" " + form + " "));
      case IS_NULL -> nested(operands.get(0)) + " IS NULL";
      case CASE -> branches(operands);
      case COALESCE, TRY -> function(form.name(), operands);
    };
  }

  /** As {@link #print}, cut to a length that fits in a message. */
  public static String brief(Expr expr) {
    String text = print(expr);
    return text.length() <= LONGEST_BRIEF ? text : text.substring(0, LONGEST_BRIEF) + "...";
  }

  /** A name, in backticks if it needs them. */
  public static String name(String name) {
    return PLAIN_NAME.matcher(name).matches() ? name : "`" + name.replace("`", "``") + "`";
  }

  private static String literal(Expr.Literal literal) {
    Object value = literal.value();
    if (value instanceof String text) {
      return "'" + text.replace("'", "''") + "'";
    } else if (value instanceof byte[] bytes) {
      return "X'" + HexFormat.of().formatHex(bytes) + "'";
    } else if (value instanceof Temporal) {
      return literal.type().kind() + " '" + value + "'";
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    return String.valueOf(value).toUpperCase(Locale.ROOT);
  }

  private static String call(Expr.Call call) {
    if (!call.syntax().contains("{}")) {
      return function(call.syntax(), call.operands());
    }
    var operands = call.operands().iterator();
    boolean infix = isInfix(call);
    return OPERAND
        .matcher(call.syntax())
        .replaceAll(
            slot ->
                Matcher.quoteReplacement(infix ? nested(operands.next()) : print(operands.next())));
  }

  private static String function(String name, List<Expr> operands) {
    return operands.stream().map(ExprPrinter::print).collect(joining(", ", name + "(", ")"));
  }

  private static String branches(List<Expr> operands) {
    var text = new StringBuilder("CASE");
    for (int i = 0; i + 1 < operands.size(); i += 2) {
      text.append(" WHEN ").append(print(operands.get(i)));
      text.append(" THEN ").append(print(operands.get(i + 1)));
    }
    return text + " ELSE " + print(operands.get(operands.size() - 1)) + " END";
  }

  private static String nested(Expr expr) {
    boolean needsParentheses =
        expr instanceof Expr.Special special
            ? special.form() == Expr.Form.AND
                || special.form() == Expr.Form.OR
                || special.form() == Expr.Form.IS_NULL
            : expr instanceof Expr.Call call && isInfix(call);
    return needsParentheses ? "(" + print(expr) + ")" : print(expr);
  }

  private static boolean isInfix(Expr.Call call) {
    return call.syntax().startsWith("{} ") || call.syntax().endsWith("{}");
  }
}
