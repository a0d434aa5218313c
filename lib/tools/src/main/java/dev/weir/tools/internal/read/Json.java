package dev.weir.tools.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Jackson, set up for text whose size is already bounded and whose numbers are never converted. */
public final class Json {
  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .build())
          .build();

  /** Jackson's advice to programmers, which does not help with a file. */
  private static final Pattern JARGON =
      Pattern.compile(
          " \\((?:for \\w+ starting|start marker) at .*|: enable `.*| \\(not recognized as one.*"
              + "| \\(consider enabling.*| \\(code \\d+[^)]*\\)",
          Pattern.DOTALL);

  private Json() {}

  /** The parser's current value: a string's text, null, or any other value as it is written. */
  public static byte @Nullable [] valueBytes(JsonParser parser, byte[] json) throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isScalarValue()) {
      return token == JsonToken.VALUE_NULL ? null : utf8(parser.getText());
    }
    int start = (int) parser.currentTokenLocation().getByteOffset();
    parser.skipChildren();
    return Arrays.copyOfRange(json, start, (int) parser.currentLocation().getByteOffset());
  }

  /** Java would write ? for half of a surrogate pair, and so make different keys the same. */
  private static byte[] utf8(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    if (!new String(bytes, UTF_8).equals(text)) {
      throw new BadRecord(
          "A string has half of a surrogate pair, which is no character. Correct its escapes.");
    }
    return bytes;
  }

  /** Why the text is not JSON, as a sentence. */
  public static String reason(IOException failure) {
    String message =
        failure instanceof JsonProcessingException syntax
            ? syntax.getOriginalMessage()
            : String.valueOf(failure.getMessage());
    return message.contains("Invalid UTF-8")
        ? "It is not UTF-8 text. Save it as UTF-8."
        : JARGON.matcher(message).replaceAll("").replaceAll("\\p{Cc}", "?") + ".";
  }
}
