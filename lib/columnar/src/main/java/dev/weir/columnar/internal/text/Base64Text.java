package dev.weir.columnar.internal.text;

import dev.weir.columnar.internal.value.Bytes;
import java.util.Arrays;

/** BYTES as base64. The JDK's codec cannot work on part of an array without copying it. */
public final class Base64Text {
  private static final String ALPHABET =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  private static final byte[] VALUES = new byte[256];

  static {
    Arrays.fill(VALUES, (byte) -1);
    for (byte value = 0; value < ALPHABET.length(); value++) {
      VALUES[ALPHABET.charAt(value)] = value;
    }
    VALUES['-'] = VALUES['+'];
    VALUES['_'] = VALUES['/'];
  }

  private Base64Text() {}

  /** Appends the bytes. Reads the standard and the URL alphabet, with or without padding. */
  public static void parse(byte[] text, int from, int to, Bytes into) {
    int end = to;
    while ((to - from) % 4 == 0 && end > Math.max(from, to - 2) && text[end - 1] == '=') {
      end--;
    }
    int bits = 0;
    int bitCount = 0;
    for (int at = from; at < end; at++) {
      int value = VALUES[text[at] & 0xff];
      if (value < 0 || (end - from) % 4 == 1) {
        throw Ascii.bad(text, from, to, "is not base64");
      }
      bits = (bits << 6) | value;
      bitCount += 6;
      if (bitCount >= Byte.SIZE) {
        bitCount -= Byte.SIZE;
        into.append((byte) (bits >> bitCount));
      }
    }
  }

  /** In the standard alphabet, with padding. */
  public static void append(byte[] bytes, int from, int to, Bytes into) {
    for (int at = from; at < to; at += 3) {
      int count = Math.min(3, to - at);
      int bits = 0;
      for (int i = 0; i < count; i++) {
        bits |= (bytes[at + i] & 0xff) << (16 - 8 * i);
      }
      for (int i = 0; i < 4; i++) {
        into.append((byte) (i <= count ? ALPHABET.charAt((bits >> (18 - 6 * i)) & 0x3f) : '='));
      }
    }
  }
}
