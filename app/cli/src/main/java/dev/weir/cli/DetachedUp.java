package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.Screen;
import dev.weir.cli.terminal.Terminal;
import dev.weir.core.WeirException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs {@code weir up} as a process that outlives this one and its terminal. */
final class DetachedUp {
  /** Leaves the terminal's session where setsid exists (not on macOS), and ignores its signals. */
  private static final String DETACH =
      "trap '' HUP INT; command -v setsid >/dev/null && exec setsid \"$@\"; exec \"$@\"";

  private final Invocation invocation;

  DetachedUp(Invocation invocation) {
    this.invocation = invocation;
  }

  Path log() {
    return invocation.home().resolve("up.log");
  }

  /** Returns once the cluster is ready, and throws its error if it does not start. */
  UpRecord start(List<String> args) throws IOException, InterruptedException {
    try {
      Files.createDirectories(invocation.home());
    } catch (IOException e) {
      throw UpRecord.unusable(invocation.home(), e);
    }
    long logStart = Files.exists(log()) ? Files.size(log()) : 0;
    var builder =
        new ProcessBuilder(command(args))
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log().toFile()));
    builder.environment().put("WEIR_HOME", invocation.home().toString());
    Process process = builder.start();
    process.getOutputStream().close();
    invocation.stop().onRequest(process::destroy);
    while (!process.waitFor(25, TimeUnit.MILLISECONDS)) {
      for (UpRecord up : UpRecord.running(invocation.home())) {
        if (up.pid() == process.pid()) {
          return up;
        }
      }
    }
    throw new WeirException(errorInLog(logStart, process.exitValue()));
  }

  private static List<String> command(List<String> args) {
    var command = new ArrayList<>(List.of("/bin/sh", "-c", DETACH, "weir"));
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    if (!args.contains("--verbose")) {
      command.add("-Dorg.slf4j.simpleLogger.defaultLogLevel=warn");
    }
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> !option.startsWith("-D" + Screen.PROPERTY_PREFIX))
        .forEach(command::add);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(args);
    return command;
  }

  private String errorInLog(long start, int exitCode) throws IOException {
    try (var in = Files.newInputStream(log())) {
      in.skipNBytes(start);
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(Terminal.ERROR_LABEL))
          .map(line -> line.substring(Terminal.ERROR_LABEL.length()).strip())
          .findFirst()
          .orElse(
              "Kafka ended with exit code %s before it was ready. See %s."
                  .formatted(exitCode, log()));
    }
  }
}
