package dev.weir.cli;

import dev.weir.cli.terminal.Screen;
import dev.weir.cli.terminal.Terminal;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;

/** Connects the command to this process: its streams, environment, signals and log. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(run(args));
  }

  static int run(String... args) {
    configureLog(List.of(args));
    var terminal =
        new Terminal(
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            Screen.of(System.getProperties(), System.getenv()));
    var invocation = new Invocation(System.getenv(), System.in, terminal, new Stop());
    Signals.forwardTo(invocation.stop());
    return RootCommand.run(invocation, args);
  }

  /** The logger reads its settings once, which may be before the arguments are parsed. */
  static void configureLog(List<String> args) {
    boolean verbose =
        args.stream().takeWhile(arg -> !arg.equals("--")).anyMatch("--verbose"::equals);
    logSetting("defaultLogLevel", verbose ? "info" : "off");
    logSetting("showDateTime", "true");
    logSetting("dateTimeFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
    if (verbose) {
      logSetting("log.dev.weir", "debug");
      // Each client would list some hundred settings.
      logSetting("log.org.apache.kafka.common.config", "warn");
    }
  }

  private static void logSetting(String name, String value) {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value);
  }
}
