package dev.weir.columnar.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.columnar.DataType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Sound and damaged records give what Jackson's tokens and the JDK's numbers give. */
class JsonAgainstJacksonTest {
  private static final JsonFactory JACKSON = new JsonFactory();
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\u[dD][89abAB]\\p{XDigit}{2}\\\\u[dD][c-fC-F]\\p{XDigit}{2}"
              + "|(\\\\u[dD][89a-fA-F]\\p{XDigit}{2})|\\\\.");
  private static final String MALFORMED = "malformed";
  private static final String MISFIT = "misfit";

  /** A parsed value. Its text is what a string holds, or else its JSON with no spaces. */
  private record Node(JsonToken token, String text, List<String> names, List<Node> members) {}

  @Test
  void agreesOnEveryRecord() {
    Map<Object, Integer> outcomes = new HashMap<>();
    for (int seed = 0; seed < Integer.getInteger("seeds", 300); seed++) {
      var random = new RandomJson(seed, RandomJson.PLAIN_SCALARS);
      DataType.Row columns = random.rowType(2);
      List<byte[]> records =
          Stream.generate(() -> random.damage(random.record(columns, 30))).limit(100).toList();

      Decoded decoded = Decoded.of(Decoded.DECLARED, columns, records);

      for (int i = 0; i < records.size(); i++) {
        Object actual =
            decoded.rows.containsKey(i)
                ? decoded.rows.get(i)
                : decoded.bad.get(i) instanceof MisfitException ? MISFIT : MALFORMED;
        assertThat(actual)
            .as("seed %d: %s as %s", seed, new String(records.get(i), UTF_8), columns)
            .isEqualTo(expected(records.get(i), columns));
        outcomes.merge(actual instanceof List ? "row" : actual, 1, Integer::sum);
      }
    }
    assertThat(outcomes).hasSize(3).allSatisfy((kind, n) -> assertThat(n).isGreaterThan(1000));
  }

  private static Object expected(byte[] record, DataType.Row columns) {
    Node root;
    // Jackson's own reading of bytes lets some invalid UTF-8 pass.
    try {
      String json = UTF_8.newDecoder().decode(ByteBuffer.wrap(record)).toString();
      try (JsonParser parser = JACKSON.createParser(mend(json))) {
        if (parser.nextToken() != JsonToken.START_OBJECT) {
          return MALFORMED;
        }
        root = parse(parser, json);
        if (parser.nextToken() != null) {
          return MALFORMED;
        }
      }
    } catch (IOException malformed) {
      return MALFORMED;
    }
    try {
      var row = (Map<?, ?>) convert(root, columns);
      return columns.names().stream().map(row::get).toList();
    } catch (ArithmeticException | IllegalArgumentException misfit) {
      return MISFIT;
    }
  }

  private static Node parse(JsonParser parser, String json) throws IOException {
    JsonToken token = parser.currentToken();
    if (token.isScalarValue()) {
      return new Node(token, parser.getText(), List.of(), List.of());
    }
    int start = (int) parser.currentTokenLocation().getCharOffset();
    List<String> names = new ArrayList<>();
    List<Node> members = new ArrayList<>();
    while (!parser.nextToken().isStructEnd()) {
      if (parser.currentToken() == JsonToken.FIELD_NAME) {
        names.add(parser.currentName());
      } else {
        members.add(parse(parser, json));
      }
    }
    String text = json.substring(start, (int) parser.currentLocation().getCharOffset());
    return new Node(
        token, text.replaceAll("(\"(?:[^\"\\\\]++|\\\\.)*+\")|\\s", "$1"), names, members);
  }

  /** Jackson refuses half a surrogate pair in a name but not in a value. Weir replaces both. */
  private static String mend(String json) {
    return ESCAPE.matcher(json).replaceAll(escape -> escape.group(1) == null ? "$0" : "\\\\ufffd");
  }

  private static Object convert(Node node, DataType type) {
    if (node == null || node.token() == JsonToken.VALUE_NULL) {
      return null;
    }
    String text = node.text();
    return switch (type.kind()) {
      case STRING -> text;
      case BOOLEAN -> {
        require(text.equals("true") || text.equals("false"));
        yield Boolean.valueOf(text);
      }
      case INT -> number(text).intValueExact();
      case BIGINT -> number(text).longValueExact();
      case FLOAT -> {
        require(Float.isFinite(number(text).floatValue()));
        yield Float.valueOf(text);
      }
      case DOUBLE -> {
        require(Double.isFinite(number(text).doubleValue()));
        yield Double.valueOf(text);
      }
      case DECIMAL -> {
        var decimal = (DataType.Decimal) type;
        BigDecimal value = number(text).setScale(decimal.scale(), RoundingMode.UNNECESSARY);
        require(value.precision() <= decimal.precision());
        yield value;
      }
      case ARRAY -> {
        require(node.token() == JsonToken.START_ARRAY);
        yield node.members().stream()
            .map(member -> convert(member, ((DataType.Array) type).element()))
            .toList();
      }
      default -> convertObject(node, type);
    };
  }

  private static Map<String, Object> convertObject(Node node, DataType type) {
    require(node.token() == JsonToken.START_OBJECT);
    Map<String, Object> values = new HashMap<>();
    if (type instanceof DataType.MapOf map) {
      for (int i = 0; i < node.names().size(); i++) {
        values.put(node.names().get(i), convert(node.members().get(i), map.value()));
      }
      return values;
    }
    for (DataType.Field field : ((DataType.Row) type).fields()) {
      int found = node.names().lastIndexOf(field.name());
      for (int i = node.names().size() - 1; found < 0 && i >= 0; i--) {
        found = node.names().get(i).equalsIgnoreCase(field.name()) ? i : -1;
      }
      values.put(field.name(), convert(found < 0 ? null : node.members().get(found), field.type()));
    }
    return Collections.unmodifiableMap(values);
  }

  /** Exponents are cut to four digits, which changes no outcome and keeps BigDecimal quick. */
  private static BigDecimal number(String text) {
    return new BigDecimal(text.replaceAll("([eE][+-]?)0*[1-9]\\d{3,}$", "$11000"));
  }

  private static void require(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException(MISFIT);
    }
  }
}
