package dev.weir.tools.internal.read;

import dev.weir.core.WeirException;
import dev.weir.core.internal.FileErrors;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalDouble;

/** Where an input's bytes come from. */
public sealed interface ByteSource {
  /** A file that is known to be readable. It is not opened, since that would drain a named pipe. */
  static ByteSource of(Path file) {
    try {
      file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
      if (Files.isDirectory(file)) {
        throw new IOException("Is a directory");
      }
      return new File(file, Files.isRegularFile(file) ? Files.size(file) : 0);
    } catch (IOException e) {
      throw FileErrors.cannotRead(file, e);
    }
  }

  static ByteSource of(InputStream stream, String name) {
    return new Stream(stream, name);
  }

  String name();

  /** The number of bytes if it can be read more than once, and else zero. */
  long size();

  InputStream open() throws IOException;

  default String place(long line) {
    return name() + ", line " + line;
  }

  default OptionalDouble fraction(long bytesRead) {
    return size() == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(Math.min(1, (double) bytesRead / size()));
  }

  default WeirException cannotRead(IOException cause) {
    return new WeirException("Cannot read " + name() + ": " + cause.getMessage() + ".", cause);
  }

  /** A file, or a named pipe. */
  record File(Path path, long size) implements ByteSource {
    @Override
    public String name() {
      return path.toString();
    }

    @Override
    public InputStream open() throws IOException {
      return Files.newInputStream(path);
    }
  }

  /** A stream that its owner closes. */
  record Stream(InputStream stream, String name) implements ByteSource {
    @Override
    public long size() {
      return 0;
    }

    @Override
    public InputStream open() {
      return new FilterInputStream(stream) {
        @Override
        public void close() {}
      };
    }
  }
}
