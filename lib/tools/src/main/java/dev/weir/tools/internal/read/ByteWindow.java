package dev.weir.tools.internal.read;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.OptionalDouble;

/**
 * The unread part of an input, from the current record on. Indexes count from the first unread
 * byte. It grows only as far as its user looks ahead.
 */
final class ByteWindow implements AutoCloseable {
  static final int END = -1;
  private static final int INITIAL_BYTES = 1 << 16;

  private final ByteSource source;
  private final InputStream in;
  private byte[] bytes = new byte[INITIAL_BYTES];
  private int start;
  private int end;
  private long bytesRead;
  private boolean ended;

  ByteWindow(ByteSource source) {
    this.source = source;
    try {
      this.in = source.open();
    } catch (IOException e) {
      throw source.cannotRead(e);
    }
  }

  /** The byte at this index, from 0 to 255, or {@link #END}. It waits until the byte is there. */
  int at(int index) {
    return start + index < end || fillThrough(index) ? bytes[start + index] & 0xFF : END;
  }

  /** The index of the next line feed or of the end, or one above the limit if that comes first. */
  int endOfLine(int limit) {
    int index = 0;
    while (index <= limit && at(index) != END) {
      for (int i = start + index; i < end; i++) {
        if (bytes[i] == '\n') {
          return i - start;
        }
      }
      index = end - start;
    }
    return index;
  }

  byte[] copy(int length) {
    return Arrays.copyOfRange(bytes, start, start + length);
  }

  void skip(int length) {
    start += length;
  }

  /** Skips a byte order mark, and refuses input that would be cut into garbage. */
  void skipPreamble() {
    if (at(0) == 0xEF && at(1) == 0xBB && at(2) == 0xBF) {
      skip(3);
    } else if ((at(0) == 0xFF && at(1) == 0xFE) || (at(0) == 0xFE && at(1) == 0xFF)) {
      throw new BadRecord("This is UTF-16 text. Save it as UTF-8.");
    } else if (at(0) == 0x1F && at(1) == 0x8B) {
      throw new BadRecord("This is compressed with gzip. Unpack it, or pipe it through zcat.");
    }
  }

  OptionalDouble fractionRead() {
    return source.fraction(bytesRead - (end - start));
  }

  @Override
  public void close() {
    try {
      in.close();
    } catch (IOException e) {
      throw source.cannotRead(e);
    }
  }

  private boolean fillThrough(int index) {
    try {
      while (!ended && start + index >= end) {
        if (end == bytes.length) {
          makeRoom();
        }
        int count = in.read(bytes, end, bytes.length - end);
        ended = count < 0;
        end += Math.max(0, count);
        bytesRead += Math.max(0, count);
      }
      return start + index < end;
    } catch (IOException e) {
      throw source.cannotRead(e);
    }
  }

  private void makeRoom() {
    int unread = end - start;
    byte[] target = unread > bytes.length / 2 ? new byte[bytes.length * 2] : bytes;
    System.arraycopy(bytes, start, target, 0, unread);
    bytes = target;
    start = 0;
    end = unread;
  }
}
