package dev.weir.queue;

import static java.time.Duration.ofMillis;

import dev.weir.core.Cluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;

/** A worker in a JVM of its own, with no Micrometer. The job "poison" ends the process at once. */
final class WorkerProcess {
  static final int KILLED = 9;

  private WorkerProcess() {}

  /** Each job that succeeds adds its value and attempt to the file. */
  static Process start(Fixture f, Path done, int attempts) throws IOException {
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.contains("micrometer"))
            .collect(Collectors.joining(File.pathSeparator));
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-cp",
            classPath,
            WorkerProcess.class.getName(),
            f.cluster.bootstrapServers(),
            f.topic,
            f.groupName,
            done.toString(),
            String.valueOf(attempts))
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(done.resolveSibling("log").toFile()))
        .start();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Halting does not fail.
  public static void main(String[] args) throws InterruptedException {
    // A test's worker must not outlive the test.
    ProcessHandle.current()
        .parent()
        .ifPresent(test -> test.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
    JobQueue.of(Cluster.at(args[0]), args[1], Serdes.String())
        .workers(args[2])
        .concurrency(20)
        .attempts(Integer.parseInt(args[4]))
        .backoff(ofMillis(100))
        .start(
            job -> {
              if (job.value().equals("poison")) {
                Runtime.getRuntime().halt(KILLED);
              }
              Thread.sleep(100);
              Files.writeString(
                  Path.of(args[3]),
                  job.value() + "#" + job.attempt() + "\n",
                  StandardOpenOption.APPEND);
            })
        .await();
  }
}
