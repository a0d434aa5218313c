package dev.weir.cli.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.JsonLine;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The keys and values of jobs, which may be missing or not text. */
final class Contents {
  static final String NULL = "<null>";

  private Contents() {}

  static String text(byte @Nullable [] bytes) {
    return bytes == null ? NULL : new String(bytes, UTF_8);
  }

  /** Bytes that are not UTF-8 go in as base64, with a second field that says so. */
  static void addTo(JsonLine line, String name, byte @Nullable [] bytes) {
    if (bytes == null) {
      line.with(name, Optional.<String>empty());
    } else if (Arrays.equals(text(bytes).getBytes(UTF_8), bytes)) {
      line.with(name, text(bytes));
    } else {
      line.with(name, Base64.getEncoder().encodeToString(bytes)).with(name + "_encoding", "base64");
    }
  }
}
