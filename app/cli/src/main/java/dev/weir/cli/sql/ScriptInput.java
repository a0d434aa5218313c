package dev.weir.cli.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.internal.FileErrors;
import dev.weir.sql.internal.syntax.Limits;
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

  private static String decode(InputStream in) throws IOException {
    var reader = new InputStreamReader(in, UTF_8.newDecoder());
    var text = CharBuffer.allocate(Limits.CHARACTERS.most() + 1);
    while (text.hasRemaining() && reader.read(text) >= 0) {}
    return text.flip().toString();
  }
}
