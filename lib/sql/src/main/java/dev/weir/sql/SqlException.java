package dev.weir.sql;

import dev.weir.core.WeirException;

/** A mistake at one place in a script. The message ends with that line and a caret under it. */
public final class SqlException extends WeirException {
  private final int line;
  private final int column;

  public SqlException(String message, int line, int column) {
    super(message);
    this.line = line;
    this.column = column;
  }

  /** The line of the script, from 1. */
  public int line() {
    return line;
  }

  /** The character of the line, from 1. */
  public int column() {
    return column;
  }
}
