package dev.weir.tools;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.weir.core.WeirException;
import dev.weir.tools.internal.consume.Layout;
import dev.weir.tools.internal.consume.LineSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A sink that writes lines to a file, and forces them to disk before each commit. A {@link Printer}
 * makes it. For use by one thread, which closes it.
 */
public final class FileSink implements RecordSink, AutoCloseable {
  private final Path path;
  private final FileChannel file;
  private final LineSink lines;
  private final boolean append;

  /** Pipes and devices can be neither cut nor forced. */
  private final boolean regular;

  private boolean begun;

  FileSink(Path path, Layout layout, boolean append) {
    this.path = path;
    this.append = append;
    try {
      this.file = FileChannel.open(path, CREATE, APPEND);
    } catch (IOException e) {
      throw cannotWrite(path, e);
    }
    this.regular = Files.isRegularFile(path);
    this.lines = new LineSink(layout, Channels.newOutputStream(file));
  }

  @Override
  public void write(ConsumerRecord<byte[], byte[]> record) throws IOException {
    begin();
    lines.write(record);
  }

  @Override
  public void flush() throws IOException {
    begin();
    lines.flush();
  }

  @Override
  public void sync() throws IOException {
    flush();
    if (regular) {
      file.force(false);
    }
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw cannotWrite(path, e);
    }
  }

  /** Waits for the first use, so that a mistyped topic does not cost the file its content. */
  private void begin() throws IOException {
    if (begun || !regular) {
      return;
    }
    begun = true;
    if (!append) {
      file.truncate(0);
    } else if (endsInMidLine()) {
      file.write(ByteBuffer.wrap(new byte[] {'\n'}));
    }
  }

  private boolean endsInMidLine() throws IOException {
    try (FileChannel reading = FileChannel.open(path)) {
      var last = ByteBuffer.allocate(1);
      return reading.read(last, Math.max(0, reading.size() - 1)) == 1 && last.get(0) != '\n';
    }
  }

  private static WeirException cannotWrite(Path path, IOException cause) {
    String reason = cause.getMessage();
    if (cause instanceof NoSuchFileException) {
      reason = "its folder does not exist";
    } else if (cause instanceof AccessDeniedException) {
      reason = "permission is denied";
    } else if (Files.isDirectory(path)) {
      reason = "it is a directory";
    }
    return new WeirException("Cannot write %s: %s. Check the path.".formatted(path, reason), cause);
  }
}
