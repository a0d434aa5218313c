package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.Screen;
import dev.weir.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the weir command in this process, with an environment and streams of its own. */
final class Cli {
  record Result(int exitCode, String out, String err) {
    List<String> lines() {
      return out.lines().toList();
    }
  }

  private final Map<String, String> environment = new HashMap<>();
  private final Map<String, Class<?>> probes = new HashMap<>();
  private final Stop stop = new Stop();
  private Screen screen = Screen.NONE;
  private String input = "";
  private OutputStream redirected;

  Cli(Path home) {
    environment.put("WEIR_HOME", home.toString());
  }

  Cli env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  Cli input(String text) {
    input = text;
    return this;
  }

  /** As if all three streams were a terminal, without colour. */
  Cli onTerminal() {
    screen = new Screen(true, true, true, false, 80);
    return this;
  }

  /** As if at the end of a pipeline that was typed at a terminal. */
  Cli pipedOnTerminal() {
    screen = new Screen(false, true, true, false, 80);
    return this;
  }

  Cli outputTo(OutputStream stream) {
    redirected = stream;
    return this;
  }

  /** As if piped into a program that has ended. */
  Cli intoClosedPipe() throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    return outputTo(Channels.newOutputStream(pipe.sink()));
  }

  /** Offers a test's own command in place of the real ones. */
  Cli command(String name, Class<? extends WeirCommand> type) {
    probes.put(name, type);
    return this;
  }

  /** Ctrl-C, from another thread. */
  void interrupt() {
    stop.request(2);
  }

  Result run(String... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var invocation =
        new Invocation(
            environment,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new Terminal(redirected != null ? redirected : out, err, screen),
            stop);
    int exitCode =
        probes.isEmpty()
            ? RootCommand.run(invocation, args)
            : RootCommand.run(probes, invocation, args);
    return new Result(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }
}
