package dev.weir.tools.internal.consume;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.weir.core.internal.Times;
import dev.weir.tools.internal.read.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * A whole record as a JSON object. Bytes are text if they are UTF-8 with no control character but
 * tabs and line breaks, and base64 otherwise. For use by one thread.
 */
public final class EnvelopeLayout implements Layout {
  /** JSON leaves these alone, but a terminal obeys them. */
  private static final Pattern STEERS_A_TERMINAL =
      Pattern.compile("[\\x7F-\\x9F\\x{2028}-\\x{202E}\\x{2066}-\\x{2069}]");

  private final CharsetDecoder strictUtf8 = UTF_8.newDecoder();

  @Override
  public void write(ConsumerRecord<byte[], byte[]> record, OutputStream line) throws IOException {
    try (JsonGenerator json = Json.FACTORY.createGenerator(line)) {
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
      json.writeStartObject();
      json.writeStringField("topic", record.topic());
      json.writeNumberField("partition", record.partition());
      json.writeNumberField("offset", record.offset());
      json.writeStringField(
          "timestamp", record.timestamp() < 0 ? null : Times.format(record.timestamp()));
      bytes("key", record.key(), json);
      bytes("value", record.value(), json);
      json.writeArrayFieldStart("headers");
      for (Header header : record.headers()) {
        json.writeStartObject();
        text("name", header.key(), json);
        bytes("value", header.value(), json);
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
    }
  }

  private void bytes(String name, byte @Nullable [] bytes, JsonGenerator json) throws IOException {
    if (bytes == null) {
      json.writeNullField(name);
      return;
    }
    Optional<String> text = asText(bytes);
    if (text.isPresent()) {
      text(name, text.get(), json);
    } else {
      json.writeBinaryField(name, bytes);
      json.writeStringField(name + "_encoding", "base64");
    }
  }

  private Optional<String> asText(byte[] bytes) {
    for (byte each : bytes) {
      if (each >= 0 && each < ' ' && each != '\t' && each != '\n' && each != '\r') {
        return Optional.empty();
      }
    }
    try {
      return Optional.of(strictUtf8.decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException e) {
      return Optional.empty();
    }
  }

  private static void text(String name, String text, JsonGenerator json) throws IOException {
    json.writeFieldName(name);
    if (isAscii(text) || !STEERS_A_TERMINAL.matcher(text).find()) {
      json.writeString(text);
      return;
    }
    String quoted = '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    json.writeRawValue(
        STEERS_A_TERMINAL
            .matcher(quoted)
            .replaceAll(found -> "\\\\u%04X".formatted((int) found.group().charAt(0))));
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }
}
