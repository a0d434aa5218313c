package dev.weir.tools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonInputTest {
  private static final String A = "{\"id\":9007199254740993,\"s\":\"a ]} \\\" \\\\\"}";
  private static final String B = "{\"n\":[799.929496989092949698,10.0,1E+2,-0],\"é\":null}";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "A\nB\n",
        "A\nB",
        "\uFEFFA\r\n\r\n  \r\nB\r\n",
        "\uFEFFA\n\uFEFFB\n",
        "AB",
        "A B",
        "[A,B]",
        "\uFEFF [\r\n  A ,\r\n  B\r\n]\r\n"
      })
  void everyLayoutGivesTheSameRecordsWithTheSameDigits(String layout) {
    assertThat(read(layout.replace("A", A).replace("B", B))).containsExactly(A, B);
  }

  @Test
  void aValueOnOneLineIsKeptAsItIsAndAPrettyOneBecomesOneLine() {
    String spaced = "{\"a\": 1, \"b\": \"\\u00e9\"}";
    String pretty =
        """
        {
          "a b": [ 1.0,
            " x \\\\" ]
        }""";

    assertThat(read(spaced + pretty)).containsExactly(spaced, "{\"a b\":[1.0,\" x \\\\\"]}");
  }

  @Test
  void theLayoutOfAnArrayLeavesNoTraceInItsElements() {
    assertThat(read("[{\"a\": 1}, {\"a\": \" \"}]")).containsExactly("{\"a\":1}", "{\"a\":\" \"}");
  }

  @Test
  void anyValueIsARecord() {
    assertThat(read("null \"\" 12 true\"a\"[1]"))
        .containsExactly("null", "\"\"", "12", "true", "\"a\"", "[1]");
    assertThat(read("[1,2]\n[3]\n")).containsExactly("[1,2]", "[3]");
    assertThat(read("[[1,2],null,3]")).containsExactly("[1,2]", "null", "3");
    assertThat(read("[]")).isEmpty();
    assertThat(read("")).isEmpty();
  }

  @Test
  void anArrayMayBeFarLargerThanARecord() {
    List<String> elements = IntStream.range(0, 200_000).mapToObj(n -> "{\"n\":" + n + "}").toList();

    assertThat(read(elements.stream().collect(Collectors.joining(",\n", "[", "]"))))
        .isEqualTo(elements);
  }

  static Stream<Arguments> broken() {
    return Stream.of(
        arguments("{}\n{\"a\":}\n{}", "line 2: This is not valid JSON"),
        arguments("{}\n{\"a\":\"x}\n{}", "line 2: This is not valid JSON"),
        arguments("{}\n{\"a\":1\n{}\n{}", "line 2: By line 3, the value that starts here"),
        arguments("{}\n\n{\"a\":1", "line 3: This is not valid JSON"),
        arguments("{}}", "line 1: This is not valid JSON"),
        arguments("hello", "--format lines"),
        arguments("12abc", "not valid JSON"),
        arguments("{\"a\":NaN}", "Non-standard token 'NaN'. Correct"),
        arguments("{},\n{}", "line 1: A comma stands between values"),
        arguments("[{}\n{}]", "line 2: A comma is missing"),
        arguments("[{},\n]", "line 2: The array ends with a comma"),
        arguments("[{},,{}]", "not valid JSON"),
        arguments("[{},\n{}", "line 2: The input ends before the array's ]"));
  }

  @ParameterizedTest
  @MethodSource("broken")
  void aFaultIsNamedWithItsLine(String text, String message) {
    assertThatThrownBy(() -> read(text)).hasMessageContaining(message);
  }

  @Test
  void aDumpOfEnvelopesDrawsAWarning() {
    String dump = "{\"topic\":\"t\",\"partition\":0,\"offset\":7,\"timestamp\":1,\"value\":\"x\"}";

    assertThat(Reading.of(Reading.text(dump).as(Format.JSON)).warnings())
        .singleElement()
        .asString()
        .contains("--format envelope");
    assertThat(Reading.of(Reading.text(dump).as(Format.ENVELOPE)).warnings()).isEmpty();
  }

  @Test
  void otherEncodingsAreRefused() {
    assertThatThrownBy(() -> read(Reading.bytes("{\"a\":\"café\"}".getBytes(ISO_8859_1))))
        .hasMessageContaining("Save it as UTF-8");
    assertThatThrownBy(() -> read(Reading.bytes("{}".getBytes(UTF_16))))
        .hasMessageContaining("Save it as UTF-8");
  }

  @Test
  void nestingHasALimit() {
    String deepest = "{\"a\":".repeat(128) + "1" + "}".repeat(128);

    assertThat(read("[" + deepest + "]")).containsExactly(deepest);
    assertThatThrownBy(() -> read("{\"a\":" + deepest + "}")).hasMessageContaining("128 levels");
    assertThatThrownBy(() -> read(Reading.endless("", "["))).hasMessageContaining("128 levels");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"x\",", "true,", "1234567", " ", "{\"e\":null},"})
  void aGiantValueIsRefusedWithoutBeingReadWhole(String repeated) {
    assertThatThrownBy(() -> read(Reading.endless("{}\n{\"a\":[", repeated)))
        .hasMessage("input, line 2: The record is larger than 1 MiB. The limit.");
  }

  @Test
  void aMissingBracketIsNotMistakenForAGiantValue() {
    assertThatThrownBy(() -> read(Reading.endless("{}\n{\"a\":1\n", "{\"b\":2}\n")))
        .hasMessageContaining("line 2: By line 3");
  }

  private static List<String> read(String text) {
    return read(Reading.text(text));
  }

  private static List<String> read(Input input) {
    return Reading.of(input.as(Format.JSON)).values();
  }
}
