package dev.weir.sql;

import static java.util.stream.Collectors.joining;

import dev.weir.core.Cluster;
import dev.weir.core.WeirException;
import dev.weir.pipeline.Query;
import dev.weir.pipeline.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A script and what it must give. In a file, each is a title after {@code ===}, the script, a line
 * {@code >>>}, and then the warnings, the header and the rows, or the error.
 */
record Case(String title, String script, String expected) {
  static final Path RESOURCES = Path.of("src/test/resources");

  static List<Case> in(String folder) throws IOException {
    try (Stream<Path> files = Files.list(RESOURCES.resolve(folder))) {
      return files.sorted().flatMap(Case::read).toList();
    }
  }

  private static Stream<Case> read(Path file) {
    try {
      return Arrays.stream(Files.readString(file).split("(?m)^=== "))
          .skip(1)
          .map(
              text -> {
                String[] titled = text.split("\n", 2);
                String[] parts = titled[1].split("\n>>>\n", 2);
                return new Case(file.getFileName() + ": " + titled[0], parts[0], parts[1].strip());
              });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String outcome(Cluster cluster, String script) {
    var lines = new ArrayList<String>();
    try {
      for (Query query : Sql.on(cluster).queries(script)) {
        List<Row> rows = query.onWarning(warning -> lines.add("warning: " + warning)).toList();
        List<String> names = query.columns().names();
        lines.add(String.join(" | ", names));
        rows.forEach(row -> lines.add(cells(row, names.size())));
      }
    } catch (WeirException e) {
      lines.add("error: " + e.getMessage());
    }
    return String.join("\n", lines).strip();
  }

  private static String cells(Row row, int width) {
    return IntStream.range(0, width)
        .mapToObj(column -> Objects.requireNonNullElse(row.text(column), "NULL"))
        .collect(joining(" | "));
  }

  @Override
  public String toString() {
    return title;
  }
}
