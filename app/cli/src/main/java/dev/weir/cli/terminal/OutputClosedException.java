package dev.weir.cli.terminal;

import java.io.IOException;

/** The reader of standard output has had enough, as {@code head} does. It is no failure. */
public final class OutputClosedException extends RuntimeException {
  OutputClosedException(IOException cause) {
    super(cause);
  }
}
