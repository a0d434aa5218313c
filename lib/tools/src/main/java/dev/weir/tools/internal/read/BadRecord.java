package dev.weir.tools.internal.read;

import dev.weir.core.WeirException;

/** What is wrong with one record. Whoever catches it puts the record's place in front. */
public final class BadRecord extends WeirException {
  private static final int LONGEST_QUOTE = 60;

  public BadRecord(String message) {
    super(message);
  }

  /** A piece of the input, short enough for a message and with no control characters. */
  public static String quote(String text) {
    String start = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return "'" + start.replaceAll("\\p{Cc}", "?") + "'";
  }
}
