package dev.weir.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.WeirException;
import dev.weir.tools.internal.read.BadRecord;
import dev.weir.tools.internal.read.Draft;
import dev.weir.tools.internal.read.ReadContext;
import dev.weir.tools.internal.read.RecordReader;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Reads an input with no broker. */
record Reading(List<String> values, List<String> warnings) {
  static final int LONGEST_TEXT = 1 << 20;

  static Reading of(Input input) {
    var reading = new Reading(new ArrayList<>(), new ArrayList<>());
    var context = new ReadContext(LONGEST_TEXT, "The limit.", reading.warnings::add);
    try (RecordReader reader = input.open(Format.LINES, context)) {
      try {
        for (Draft next = reader.next(); next != null; next = reader.next()) {
          reading.values.add(next.value() == null ? null : new String(next.value(), UTF_8));
        }
      } catch (BadRecord e) {
        throw new WeirException(reader.place() + ": " + e.getMessage());
      }
    }
    return reading;
  }

  static Input text(String text) {
    return bytes(text.getBytes(UTF_8));
  }

  static Input bytes(byte[] bytes) {
    return Input.stream(new ByteArrayInputStream(bytes), "input");
  }

  /** An input that never ends, so a reader that wants all of it never returns. */
  static Input endless(String start, String repeated) {
    return Input.stream(
        new InputStream() {
          private long position;

          @Override
          public int read() {
            long past = position++ - start.length();
            return past < 0
                ? start.charAt((int) position - 1)
                : repeated.charAt((int) (past % repeated.length()));
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            for (int i = 0; i < length; i++) {
              buffer[offset + i] = (byte) read();
            }
            return length;
          }
        },
        "input");
  }
}
