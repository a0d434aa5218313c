package dev.weir.bench.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bench.Expected;
import dev.weir.core.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Stands for millions of lines in any order. A lost, doubled or changed line alters it. */
public record Fingerprint(long lines, long checksum) {
  public static Fingerprint ofFile(Path file) throws IOException {
    var sum = new Sum();
    try (Stream<String> lines = Files.lines(file)) {
      lines.forEach(line -> sum.add(line.getBytes(UTF_8)));
    }
    return new Fingerprint(sum.lines, sum.checksum);
  }

  /** Of its values, as a plain consumer reads them. */
  public static Fingerprint ofTopic(Cluster cluster, String topic) {
    var sum = new Sum();
    Expected.forEachValue(cluster, topic, sum::add);
    return new Fingerprint(sum.lines, sum.checksum);
  }

  private static final class Sum {
    private final CRC32C crc = new CRC32C();
    private long lines;
    private long checksum;

    void add(byte[] line) {
      crc.reset();
      crc.update(line);
      checksum += crc.getValue();
      lines++;
    }
  }
}
