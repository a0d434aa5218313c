package dev.weir.queue.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The headers that Weir puts on jobs. Every value is text in UTF-8. */
public final class JobHeaders {
  public static final String VERSION = "1";

  private static final String PREFIX = "weir.job.";
  public static final String FORMAT = PREFIX + "format";
  public static final String ID = PREFIX + "id";
  public static final String DUE = PREFIX + "due";
  public static final String ORIGIN = PREFIX + "origin";
  public static final String TIMESTAMP = PREFIX + "timestamp";
  public static final String ATTEMPTS = PREFIX + "attempts";
  public static final String CRASHES = PREFIX + "crashes";
  public static final String ERROR = PREFIX + "error";

  /** Marks a record that is no job: it takes the letter that it names off the list. */
  public static final String CLEARED = PREFIX + "cleared";

  private JobHeaders() {}

  public static boolean isReserved(String name) {
    return name.startsWith(PREFIX);
  }

  public static @Nullable String text(Headers headers, String name) {
    Header header = headers.lastHeader(name);
    return header == null || header.value() == null ? null : new String(header.value(), UTF_8);
  }

  /** Adds the header, unless the value is null. */
  public static void put(Headers headers, String name, @Nullable Object value) {
    if (value != null) {
      headers.add(name, value.toString().getBytes(UTF_8));
    }
  }
}
