package dev.weir.cli;

import dev.weir.cli.terminal.Terminal;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;

/** All that a command knows of the process around it, so that a test can stand in for that. */
record Invocation(Map<String, String> environment, InputStream in, Terminal terminal, Stop stop) {

  /** The folder of local state, which may not exist yet. */
  Path home() {
    String named = environment.getOrDefault("WEIR_HOME", "");
    if (!named.isEmpty()) {
      return Path.of(named).toAbsolutePath();
    }
    return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".weir");
  }
}
