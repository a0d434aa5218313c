package dev.weir.bench.console;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.weir.bench.Bench;
import dev.weir.bench.Program;
import dev.weir.bench.probe.Probe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A command line, to which each run adds the cluster's address and its own arguments. */
public record Tool(Bench bench, String name, List<String> command) {
  public static final String KAFKA = "kafka-tools";

  private static final Duration TIME_LIMIT = Duration.ofMinutes(10);
  private static final long LOOK_MS = 20;

  /** What Kafka's bin/kafka-run-class.sh gives to every tool. */
  private static final List<String> KAFKA_JVM =
      List.of(
          "-server",
          "-XX:+UseG1GC",
          "-XX:MaxGCPauseMillis=20",
          "-XX:InitiatingHeapOccupancyPercent=35",
          "-XX:+ExplicitGCInvokesConcurrent",
          "-Djava.awt.headless=true",
          "-Dcom.sun.management.jmxremote",
          "-Dcom.sun.management.jmxremote.authenticate=false",
          "-Dcom.sun.management.jmxremote.ssl=false");

  /**
   * One run, from the start of the process to its end.
   *
   * @param peakBytes NaN where the system does not tell
   */
  public record Cost(double seconds, double peakBytes) {}

  /** The checkout's launcher. */
  public static Tool weir(Bench bench) {
    return new Tool(bench, "weir", List.of(bench.options().root().resolve("weir").toString()));
  }

  /** A class under {@code org.apache.kafka.tools}, with the heap that its script gives it. */
  public static Tool kafka(Bench bench, String mainClass, int heapMib) throws IOException {
    Program peer = Program.ofPeer(bench, KAFKA, "org.apache.kafka.tools." + mainClass);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new Tool(bench, KAFKA, List.of(java))
        .with(KAFKA_JVM.toArray(String[]::new))
        .with("-Xmx" + heapMib + "M", "-cp", peer.classPath(), peer.mainClass());
  }

  public Tool with(String... arguments) {
    return new Tool(bench, name, Stream.concat(command.stream(), Stream.of(arguments)).toList());
  }

  public Tool named(String newName) {
    return new Tool(bench, newName, command);
  }

  /** The standard output of the latest run of any tool. */
  public Path output() {
    return bench.scratch().resolve("stdout");
  }

  /** Runs it to its end, with the file as standard input, and throws unless it exits with 0. */
  public Cost run(@Nullable Path input) throws IOException, InterruptedException {
    var words = new ArrayList<>(command);
    words.addAll(List.of("--bootstrap-server", bench.broker().cluster().bootstrapServers()));
    Path errors = bench.scratch().resolve("stderr");
    // Emptying a large file takes time, which is no part of this run.
    Files.deleteIfExists(output());
    var builder =
        new ProcessBuilder(words).redirectOutput(output().toFile()).redirectError(errors.toFile());
    builder.environment().put("WEIR_HOME", bench.scratch().toString());
    if (input != null) {
      builder.redirectInput(input.toFile());
    }
    long startNanos = System.nanoTime();
    Process process = builder.start();
    try {
      double peakBytes = awaitEnd(process, startNanos + TIME_LIMIT.toNanos());
      double seconds = (System.nanoTime() - startNanos) / 1e9;
      if (process.isAlive() || process.exitValue() != 0) {
        throw new IOException(name + " failed or hung:\n" + Files.readString(errors));
      }
      return new Cost(seconds, peakBytes);
    } finally {
      process.destroyForcibly();
    }
  }

  /** Returns the peak memory, which can be read only while the process lives. */
  private static double awaitEnd(Process process, long deadlineNanos) throws InterruptedException {
    double peakBytes = Double.NaN;
    while (!process.waitFor(LOOK_MS, MILLISECONDS) && System.nanoTime() - deadlineNanos < 0) {
      double seen = Probe.peakBytes(process.pid());
      peakBytes = Double.isNaN(seen) ? peakBytes : seen;
    }
    return peakBytes;
  }
}
