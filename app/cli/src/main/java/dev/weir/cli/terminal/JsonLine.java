package dev.weir.cli.terminal;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.util.StringJoiner;

/** One flat JSON object, for the short answers of commands. */
public final class JsonLine {
  private final StringJoiner fields = new StringJoiner(",", "{", "}");

  public JsonLine with(String name, String value) {
    fields.add(quoted(name) + ":" + quoted(value));
    return this;
  }

  public JsonLine with(String name, long value) {
    fields.add(quoted(name) + ":" + value);
    return this;
  }

  public void printTo(Terminal terminal) {
    // What JSON leaves unescaped is spelled out in a form that JSON reads back.
    terminal.print(fields.toString());
  }

  private static String quoted(String text) {
    return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
  }
}
