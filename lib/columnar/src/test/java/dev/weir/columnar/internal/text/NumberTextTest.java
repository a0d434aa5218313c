package dev.weir.columnar.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.value.BadValueException;
import dev.weir.columnar.internal.value.Bytes;
import dev.weir.columnar.internal.value.Decimal128;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NumberTextTest {
  private static final String REFUSED = "refused";

  @ParameterizedTest
  @CsvSource({
    "+7, 7",
    "10.0, 10",
    "1e3, 1000",
    "0e99999999999999999999, 0",
    "9007199254740993, 9007199254740993",
    "-9223372036854775808, -9223372036854775808"
  })
  void readsWholeNumbers(String text, long expected) {
    assertThat(NumberText.parseLong(utf8(text), 0, text.length())).isEqualTo(expected);
    assertThat(written(into -> NumberText.appendLong(expected, into))).isEqualTo("" + expected);
  }

  @ParameterizedTest
  @CsvSource({
    "1.5, is not a whole number",
    "1e-99999999999999999999, is not a whole number",
    "9223372036854775808, is out of range",
    "1e99999999999999999999, is out of range"
  })
  void refusesWhatALongCannotHold(String text, String complaint) {
    assertThatThrownBy(() -> NumberText.parseLong(utf8(text), 0, text.length()))
        .hasMessage("'" + text + "' " + complaint);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-", ".", "abc", "1e", "1e+", "e1", "1.2.3", "1,5", "0x10", "1d"})
  void refusesWhatIsNoNumber(String text) {
    String message = "'" + text + "' is not a number";
    assertThatThrownBy(() -> NumberText.parseLong(utf8(text), 0, text.length()))
        .hasMessage(message);
    assertThatThrownBy(() -> NumberText.parseDouble(utf8(text), 0, text.length()))
        .hasMessage(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0",
        "-0.0",
        "10.0",
        "0.1",
        "12345678.5",
        "0.000001",
        "9.0E-7",
        "1.0E21",
        "2.0E23",
        "0.00390625",
        "100000000000000000000.0",
        "NaN",
        "-Infinity"
      })
  void writesDoublesAsPeopleDo(String text) {
    double value = NumberText.parseDouble(utf8(text), 0, text.length());
    assertThat(written(into -> NumberText.appendDouble(value, into))).isEqualTo(text);
  }

  @Test
  void writesTheShortestDigits() {
    var random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      double value =
          i % 2 == 0
              ? Math.scalb(random.nextDouble(), random.nextInt(-24, 72))
              : random.nextInt() / Math.pow(10, random.nextInt(12));
      assertThat(new BigDecimal(written(into -> NumberText.appendDouble(value, into))))
          .isEqualByComparingTo(NumberOutput.toString(value, true));
      assertThat(new BigDecimal(written(into -> NumberText.appendFloat((float) value, into))))
          .isEqualByComparingTo(NumberOutput.toString((float) value, true));
    }
  }

  @Test
  void readsAsTheJdkDoes() {
    var random = new Random(2);
    for (int i = 0; i < 30_000; i++) {
      String text = randomNumber(random);
      byte[] padded = utf8("9" + text + "9");
      int to = padded.length - 1;
      var exact = new BigDecimal(text);
      assertThat(outcome(() -> NumberText.parseDouble(padded, 1, to)))
          .as(text)
          .isEqualTo(Double.valueOf(text));
      Float single = Float.valueOf(text);
      assertThat(outcome(() -> NumberText.parseFloat(padded, 1, to)))
          .as(text)
          .isEqualTo(single.isInfinite() ? REFUSED : single);
      assertThat(outcome(() -> NumberText.parseLong(padded, 1, to)))
          .as(text)
          .isEqualTo(outcome(exact::longValueExact));

      int precision = random.nextInt(1, 39);
      var decimal = new Decimal128(DataType.decimal(precision, random.nextInt(precision + 1)));
      BigDecimal rounded = exact.setScale(decimal.scale(), RoundingMode.HALF_UP);
      boolean fits = rounded.precision() <= precision;
      assertThat(outcome(() -> NumberText.parseDecimal(padded, 1, to, decimal)))
          .as(text)
          .isEqualTo(fits ? rounded.compareTo(exact) == 0 : REFUSED);
      if (fits) {
        assertThat(written(into -> NumberText.appendDecimal(decimal, into)))
            .isEqualTo(rounded.toPlainString());
      }
    }
  }

  private static String randomNumber(Random random) {
    var digits = new StringBuilder();
    String alphabet = random.nextBoolean() ? "0123456789" : "0009";
    for (int i = random.nextInt(random.nextBoolean() ? 8 : 42); i >= 0; i--) {
      digits.append(alphabet.charAt(random.nextInt(alphabet.length())));
    }
    if (random.nextBoolean()) {
      digits.insert(random.nextInt(digits.length() + 1), '.');
    }
    return (random.nextBoolean() ? "-" : "")
        + digits
        + (random.nextInt(3) == 0 ? "e" + random.nextInt(-30, 30) : "");
  }

  private static Object outcome(Supplier<Object> parse) {
    try {
      return parse.get();
    } catch (BadValueException | ArithmeticException refused) {
      return REFUSED;
    }
  }

  static String written(Consumer<Bytes> writer) {
    var into = new Bytes();
    writer.accept(into);
    return into.toString();
  }

  static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }
}
