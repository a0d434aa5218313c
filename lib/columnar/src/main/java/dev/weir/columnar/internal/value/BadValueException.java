package dev.weir.columnar.internal.value;

import dev.weir.core.WeirException;

/**
 * One value cannot be read or computed. It costs its own row alone, so it can be thrown for every
 * row of a topic and carries no stack trace. The message is a clause, such as "division by zero",
 * for whoever knows the record to put in a sentence.
 */
public class BadValueException extends WeirException {
  private static final int LONGEST_QUOTE = 60;

  public BadValueException(String reason) {
    super(reason);
  }

  /** A user's text in quotes, cut to a length that fits in a message. */
  public static String quote(String text) {
    return "'"
        + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text)
        + "'";
  }

  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
