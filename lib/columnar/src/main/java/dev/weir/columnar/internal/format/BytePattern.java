package dev.weir.columnar.internal.format;

import dev.weir.columnar.internal.value.Bytes;
import java.util.Arrays;

/**
 * A short run of bytes that is quick to recognise. It matches nothing until it has been given one.
 * Arrays must have the scanner's {@link JsonScanner#PADDING}.
 */
class BytePattern {
  private static final int LONGEST = 256;
  private static final int HEAD = 2 * Long.BYTES;
  private static final int NEVER = Integer.MAX_VALUE;

  int length = NEVER;
  private long first;
  private long firstMask;
  private long second;
  private long secondMask;
  private final Bytes tail = new Bytes();

  /** The highest bits are the best mixed. */
  static long hash(byte[] data, int from, int to) {
    long hash = 0;
    for (int at = from; at < to; at += Long.BYTES) {
      long word = Bytes.rawLong(data, at) & maskOf(to - at);
      hash = (Long.rotateLeft(hash, Integer.SIZE) ^ word) * 0x9E3779B97F4A7C15L;
    }
    return hash;
  }

  final void remember(byte[] data, int from, int to) {
    if (to - from > LONGEST) {
      length = NEVER;
      return;
    }
    length = to - from;
    firstMask = maskOf(length);
    secondMask = maskOf(length - Long.BYTES);
    first = Bytes.rawLong(data, from) & firstMask;
    second = Bytes.rawLong(data, from + Long.BYTES) & secondMask;
    if (length > HEAD) {
      tail.clear().append(data, from + HEAD, to);
    }
  }

  final boolean matches(byte[] data, int at, int end) {
    return length <= end - at
        && (Bytes.rawLong(data, at) & firstMask) == first
        && (Bytes.rawLong(data, at + Long.BYTES) & secondMask) == second
        && (length <= HEAD
            || Arrays.equals(data, at + HEAD, at + length, tail.array(), 0, tail.length()));
  }

  private static long maskOf(int bytes) {
    return bytes >= Long.BYTES ? -1 : (1L << (Byte.SIZE * Math.max(0, bytes))) - 1;
  }
}
