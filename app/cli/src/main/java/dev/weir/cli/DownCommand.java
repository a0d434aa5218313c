package dev.weir.cli;

import dev.weir.cli.terminal.JsonLine;
import dev.weir.core.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
    description = "Stop the Kafka of 'weir up'. Its data stays.",
    footerHeading = "%nExample:%n",
    footer = "  weir down")
final class DownCommand extends WeirCommand {
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(60);
  private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(1);

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Stop only the cluster on this directory, if several are up.")
  private @Nullable Path data;

  @Override
  int run() throws Exception {
    Path only = realData();
    List<UpRecord> running =
        UpRecord.running(invocation().home()).stream()
            .filter(up -> only == null || up.dataDirectory().equals(only))
            .toList();
    if (running.isEmpty()) {
      terminal().note("'weir up' is not running" + (only == null ? "." : " on " + only + "."));
    }
    running.forEach(UpRecord::askToStop);
    for (UpRecord up : running) {
      awaitEnd(up);
      announce(up);
    }
    return ExitCode.OK;
  }

  private @Nullable Path realData() throws IOException {
    return data != null && Files.exists(data) ? data.toRealPath() : data;
  }

  private static void awaitEnd(UpRecord up) throws Exception {
    if (!await(STOP_TIMEOUT, () -> !up.isRunning())) {
      throw new WeirException(
          "Kafka at %s did not stop in %s s. End it with 'kill -9 %s'; its data survives that."
              .formatted(up.bootstrapServers(), STOP_TIMEOUT.toSeconds(), up.pid()));
    }
    // Ports and data are free by now. An ended process stays listed until its parent collects it.
    await(EXIT_TIMEOUT, () -> ProcessHandle.of(up.pid()).isEmpty());
  }

  private static boolean await(Duration timeout, Callable<Boolean> condition) throws Exception {
    long deadlineNanos = System.nanoTime() + timeout.toNanos();
    while (!condition.call()) {
      if (System.nanoTime() - deadlineNanos > 0) {
        return false;
      }
      Thread.sleep(20);
    }
    return true;
  }

  private void announce(UpRecord up) {
    if (options().json) {
      new JsonLine()
          .with("status", "stopped")
          .with("bootstrap_servers", up.bootstrapServers())
          .with("data", up.dataDirectory().toString())
          .printTo(terminal());
    } else {
      terminal()
          .note(
              "Stopped Kafka at %s. The data stays in %s."
                  .formatted(up.bootstrapServers(), up.dataDirectory()));
    }
  }
}
