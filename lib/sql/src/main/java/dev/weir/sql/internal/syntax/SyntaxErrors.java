package dev.weir.sql.internal.syntax;

import dev.weir.core.internal.NearNames;
import dev.weir.sql.SqlException;
import dev.weir.sql.internal.syntax.Respelling.Piece;
import dev.weir.sql.internal.syntax.Token.Kind;
import java.util.Arrays;
import java.util.List;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.impl.ParseException;

/** Turns the parser's list of a hundred expected tokens into a guess at the cause. */
final class SyntaxErrors {
  private SyntaxErrors() {}

  static SqlException explain(SqlParseException failure, List<Piece> pieces, int reported) {
    Span span = pieces.get(reported).token().span();
    if (failure.getCause() instanceof StackOverflowError) {
      return span.error("This statement is too deep for the stack of the thread that parses it.");
    }
    String message = String.valueOf(failure.getMessage());
    if (message.startsWith("Non-query expression")) {
      return span.error("Expected a query here. It starts with SELECT.");
    } else if (failure.getPos() == null) {
      return span.error("An operator in this statement lacks one of its operands.");
    } else if (!(failure.getCause() instanceof ParseException)) {
      return span.error(message.lines().findFirst().orElse("").replaceFirst("\\.?$", "."));
    }
    // The parser reports where it began to look ahead. It got as far as its longest expectation.
    int lookedAhead =
        Arrays.stream(failure.getExpectedTokenSequences())
                .mapToInt(tokens -> tokens.length)
                .max()
                .orElse(1)
            - 1;
    boolean atEnd = message.startsWith("Encountered \"<EOF>");
    int culprit = atEnd ? pieces.size() : reported + lookedAhead;
    if (culprit >= pieces.size()) {
      Span last = pieces.get(pieces.size() - 1).token().span();
      return new Span(last.script(), last.end(), last.end())
          .error(
              "The statement ends too early, after " + shown(last) + "." + advice(pieces, culprit));
    }
    Span wrong = pieces.get(culprit).token().span();
    return wrong.error("Did not expect " + shown(wrong) + " here." + advice(pieces, culprit));
  }

  private static String advice(List<Piece> pieces, int culprit) {
    // A mistyped keyword passes for an alias, so the parser may stumble only on the next token.
    for (int i = Math.max(0, culprit - 1); i <= Math.min(culprit, pieces.size() - 1); i++) {
      Token token = pieces.get(i).token();
      if (token.kind() != Kind.WORD
          || pieces.get(i).keyword()
          || (i < culprit && !isAlias(pieces, i))) {
        continue;
      }
      if (token.is("GROUP") || token.is("ORDER")) {
        return " Did you mean " + token.key() + " BY?";
      }
      int length = token.value().length();
      List<String> near =
          NearNames.of(token.value(), Keywords.EVERYDAY).stream()
              .filter(keyword -> length > 2 && Math.abs(keyword.length() - length) < 2)
              .toList();
      if (!near.isEmpty()) {
        return " Did you mean %s for %s?".formatted(String.join(" or ", near), token.value());
      }
    }
    if (culprit > 0 && pieces.get(culprit - 1).text().matches("GROUP|ORDER")) {
      return " Did you mean " + pieces.get(culprit - 1).text() + " BY?";
    }
    for (int i = Math.min(culprit, pieces.size() - 1); i >= Math.max(1, culprit - 1); i--) {
      Piece piece = pieces.get(i);
      if (piece.keyword() && Keywords.RESERVED.contains(piece.text())) {
        return piece.text().equals("SELECT") && i == culprit && !pieces.get(i - 1).keyword()
            ? " End each statement with a semicolon."
            : " If %s is a name, write %s."
                .formatted(piece.token().value(), Names.quoted(piece.token().value()));
      }
    }
    if (culprit >= pieces.size()) {
      return "";
    }
    Piece wrong = pieces.get(culprit);
    if (wrong.keyword() && wrong.text().matches("WHERE|GROUP|HAVING|ORDER")) {
      return " The clauses go in the order SELECT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT.";
    }
    return wrong.token().isName() && !wrong.keyword() ? " Is a comma or an operator missing?" : "";
  }

  private static boolean isAlias(List<Piece> pieces, int index) {
    Piece before = pieces.get(Math.max(0, index - 1));
    return !before.keyword()
        && (before.token().kind() != Kind.SYMBOL || before.text().matches("[)*\\]]"));
  }

  private static String shown(Span span) {
    String text = span.text();
    return text.length() > 30 || text.contains("\n")
        ? "this"
        : text.startsWith("'") ? text : "'" + text + "'";
  }
}
