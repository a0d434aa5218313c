package dev.weir.cli.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.internal.FileErrors;
import dev.weir.sql.internal.syntax.Limits;
import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a script, but no more of it than it takes to see that it is too long. */
public final class ScriptInput {
  private ScriptInput() {}

  public static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return decode(in);
    } catch (IOException e) {
      throw FileErrors.cannotRead(file, e);
    }
  }

  public static String read(InputStream standardInput) {
    try {
      return decode(standardInput);
    } catch (IOException e) {
      throw FileErrors.cannotRead(Path.of("standard input"), e);
    }
  }

  /** Whether standard input is a person at a terminal. */
  @SuppressWarnings("SystemConsoleNull") // Its replacement is not in Java 17.
  public static boolean isTyped() {
    Console console = System.console();
    try {
      // Java 22 to 24 have a console for pipes too.
      return console != null && (boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      return true;
    }
  }

  private static String decode(InputStream in) throws IOException {
    var reader = new InputStreamReader(in, UTF_8.newDecoder());
    var text = CharBuffer.allocate(Limits.CHARACTERS.most() + 1);
    while (text.hasRemaining() && reader.read(text) >= 0) {}
    return text.flip().toString();
  }
}
