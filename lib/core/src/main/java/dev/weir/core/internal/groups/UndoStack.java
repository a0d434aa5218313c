package dev.weir.core.internal.groups;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.WeirException;
import dev.weir.core.internal.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.DateTimeException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;

/** The records of one group's last resets on one cluster, as numbered files in a directory. */
final class UndoStack {
  private static final int DEPTH = 20;
  private static final String SUFFIX = ".properties";

  private final String clusterId;
  private final String group;
  private final Path directory;

  UndoStack(Path root, String clusterId, String group) {
    this.clusterId = clusterId;
    this.group = group;
    // A hash is a safe file name for any group, also where file names ignore letter case.
    byte[] key = (clusterId + "\n" + group).getBytes(UTF_8);
    this.directory = root.toAbsolutePath().resolve(UUID.nameUUIDFromBytes(key).toString());
  }

  /** Returns the new file once it would survive a power cut. */
  Path push(UndoRecord record) {
    try {
      Path existing = directory;
      while (!Files.exists(existing) && existing.getParent() != null) {
        existing = existing.getParent();
      }
      Files.createDirectories(directory);
      Path draft = Files.createTempFile(directory, "draft", ".tmp");
      try (var channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        record.toProperties().store(Channels.newOutputStream(channel), "For 'weir groups undo'");
        channel.force(true);
      }
      long next = top().map(UndoStack::number).orElse(0L) + 1;
      Path file = Files.move(draft, directory.resolve(next + SUFFIX));
      for (Path changed = directory;
          changed != null && changed.startsWith(existing);
          changed = changed.getParent()) {
        sync(changed);
      }
      return file;
    } catch (IOException e) {
      throw new WeirException(
          "Cannot save the old offsets in %s (%s), so nothing was moved. Make it writable, or set WEIR_HOME."
              .formatted(directory, e),
          e);
    }
  }

  Optional<Path> top() {
    return newestFirst().stream().findFirst();
  }

  UndoRecord read(Path file) {
    var fields = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      fields.load(in);
      String version = fields.getProperty("version", UndoRecord.VERSION);
      if (!version.equals(UndoRecord.VERSION)) {
        throw new WeirException(
            "%s has version %s, which this Weir cannot read. Undo with the Weir that made the reset."
                .formatted(file, version));
      }
      UndoRecord record = UndoRecord.from(fields);
      if (!record.clusterId().equals(clusterId) || !record.group().equals(group)) {
        throw new IllegalArgumentException("it is for another cluster or group");
      }
      return record;
    } catch (IOException e) {
      throw FileErrors.cannotRead(file, e);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new WeirException(
          "%s is damaged: %s. Nothing was moved. Repair or delete it."
              .formatted(file, e.getMessage()),
          e);
    }
  }

  void remove(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw new WeirException(
          "Cannot delete %s (%s). It is spent, so delete it yourself.".formatted(file, e), e);
    }
  }

  void trim() {
    newestFirst().stream().skip(DEPTH).forEach(this::remove);
  }

  private List<Path> newestFirst() {
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(file -> file.getFileName().toString().matches("\\d{1,18}\\" + SUFFIX))
          .sorted(Comparator.comparingLong(UndoStack::number).reversed())
          .toList();
    } catch (IOException e) {
      throw FileErrors.cannotRead(directory, e);
    }
  }

  private static long number(Path file) {
    return Long.parseLong(file.getFileName().toString().replace(SUFFIX, ""));
  }

  /** Windows cannot open a directory, and has no need to. */
  private static void sync(Path directory) throws IOException {
    if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (var channel = FileChannel.open(directory, StandardOpenOption.READ)) {
        channel.force(true);
      }
    }
  }
}
