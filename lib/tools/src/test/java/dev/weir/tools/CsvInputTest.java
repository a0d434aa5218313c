package dev.weir.tools;

import static dev.weir.tools.CsvOptions.DEFAULTS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.tools.CsvOptions.DateOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In these tests a slash with spaces around it ends a line, and ' stands for ". */
class CsvInputTest {
  private static final List<String> CLEAN =
      json(
          "{'zip':'00501','price':1234.50,'note':null}", "{'zip':'10001','price':-7,'note':'a b'}");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "zip,price,note / 00501,1234.50, / 10001,-7,a b / ",
        "\uFEFFzip,price,note\r / \r / 00501,1234.50,\r / ,,\r / 10001,-7,a b",
        " / zip;price;note / 00501;1234.50; / 10001;-7;a b",
        "zip\tprice\tnote / 00501\t1234.50\t / 10001\t-7\ta b",
        "sep=| / zip|price|note / 00501|1234.50| / 10001|-7|a b",
        "'zip','price','note' / '00501','1234.50','' / '10001','-7','a b'",
        "zip, price, note / 00501, 1234.50,  / 10001, -7, 'a b'",
        "zip,price,note, / 00501,1234.50,, / 10001,-7,a b,"
      })
  void aFileAsPeopleSaveItGivesTheCleanRecords(String text) throws IOException {
    assertThat(read(text, DEFAULTS)).isEqualTo(new Reading(CLEAN, List.of()));
  }

  static Stream<Arguments> ambiguous() {
    String rows = "zip,price,note / 00501,1234.50, / 10001,-7,a b";
    return Stream.of(
        arguments("Prices /  / " + rows, "--skip-lines", DEFAULTS.withSkipLines(1)),
        arguments("Prices,, / " + rows, "--skip-lines", DEFAULTS.withSkipLines(1)),
        arguments("Prices / " + rows.replace(',', ';'), "--skip-lines", DEFAULTS.withSkipLines(1)),
        arguments(
            "zip;price;note / 00501;1234,50; / 10001;-7;a b",
            "--decimal-mark",
            DEFAULTS.withDecimalMark(',')),
        arguments(
            "zip;price;note / 00501;1.234,50; / 10001;-7;a b",
            "--decimal-mark",
            DEFAULTS.withDecimalMark(',')),
        arguments(
            rows.replace("1234.50", "'1,234.50'"),
            "--decimal-mark",
            DEFAULTS.withDecimalMark('.')));
  }

  @ParameterizedTest
  @MethodSource("ambiguous")
  void theFlagThatAMessageNamesGivesTheCleanRecords(String text, String flag, CsvOptions options)
      throws IOException {
    assertThatThrownBy(() -> read(text, DEFAULTS)).hasMessageContaining(flag);
    assertThat(read(text, options).values()).isEqualTo(CLEAN);
  }

  @Test
  void aPointBetweenSemicolonsMayGroupThousands() throws IOException {
    String text = "a;b / 1.234;x / 12;y";

    assertThatThrownBy(() -> read(text, DEFAULTS)).hasMessageContaining("line 2: '1.234'");
    assertThat(read(text, DEFAULTS.withDecimalMark(',')).values().get(0)).contains(":1234,");
    assertThat(read(text + " / 0.5;z", DEFAULTS).values().get(0)).contains(":1.234,");
  }

  @ParameterizedTest
  @CsvSource({
    "03/04/2026, DMY, 2026-04-03",
    "03/04/2026, MDY, 2026-03-04",
    "3.4.2026 9:05, DMY, 2026-04-03T09:05:00",
    "3/4/26 12:05:09 AM, MDY, 2026-03-04T00:05:09"
  })
  void aDateWithTheYearLastNeedsItsOrder(String cell, DateOrder order, String meant)
      throws IOException {
    String text = "day,n / " + cell + ",1";

    assertThatThrownBy(() -> read(text, DEFAULTS)).hasMessageContainingAll(cell, "--date-order");
    assertThat(read(text, DEFAULTS.withDateOrder(order)).values())
        .isEqualTo(json("{'day':'" + meant + "','n':1}"));
    assertThat(read(text, DEFAULTS.withTextColumns(List.of("day"))).values())
        .isEqualTo(json("{'day':'" + cell + "','n':1}"));
  }

  @Test
  void aColumnHasOneTypeThatHoldsAllItsCells() throws IOException {
    Reading reading =
        read(
            "late,code,id,big,ok / ,0E0,9007199254740993,1,TRUE / 1,1A,1,12345678901234567890,false"
                + " / 799.929496989092949698,ZZ,10.0,2,",
            DEFAULTS);

    assertThat(reading.values())
        .isEqualTo(
            json(
                "{'late':null,'code':'0E0','id':9007199254740993,'big':'1','ok':true}",
                "{'late':1,'code':'1A','id':1,'big':'12345678901234567890','ok':false}",
                "{'late':799.929496989092949698,'code':'ZZ','id':10.0,'big':'2','ok':null}"));
  }

  @Test
  void aStrayWordAmongNumbersDrawsAWarning() throws IOException {
    String text = "a,b / 1,x / NA,y / 2,z";

    assertThat(read(text, DEFAULTS).warnings())
        .singleElement()
        .asString()
        .contains("line 3: 'NA'", "--null-text");
    assertThat(read(text, DEFAULTS.withNullTexts(List.of("NA"))).values())
        .isEqualTo(json("{'a':1,'b':'x'}", "{'a':null,'b':'y'}", "{'a':2,'b':'z'}"));
  }

  @Test
  void numbersWithAUnitDrawAWarning() throws IOException {
    Reading reading = read("a,b / $1.50,5% / $2,7%", DEFAULTS);

    assertThat(reading.values()).startsWith(json("{'a':'$1.50','b':'5%'}").get(0));
    assertThat(reading.warnings()).hasSize(2).allMatch(warning -> warning.contains("has a unit"));
  }

  @Test
  void quotedCellsKeepTheirContent() throws IOException {
    assertThat(read("a,b / ' x, ''y'' ','1 / 2'", DEFAULTS).values())
        .isEqualTo(json("{'a':' x, \\'y\\' ','b':'1\\n2'}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      value = {
        "a,b / 1,2 / 3 # line 3: This row has 1 cells",
        "a,b / 1,2,3 # line 2: This row has 3 cells",
        "a,a / 1,2 # Two columns are named 'a'",
        "a,b / 1,2 / 3,'x / 4,5 # line 3: This is not valid CSV",
        "a;b,c / 1;2,3 # --delimiter"
      })
  void aFaultIsNamedWithItsLine(String text, String message) {
    assertThatThrownBy(() -> read(text, DEFAULTS)).hasMessageContaining(message);
  }

  @Test
  void aTitleWithAsManyCellsAsTheHeaderIsNotTakenForIt() throws IOException {
    String text = "Sales report, March / id,name / 1,a / 2,b";

    assertThatThrownBy(() -> read(text, DEFAULTS))
        .hasMessageContainingAll("line 2", "--skip-lines");
    assertThat(read(text, DEFAULTS.withSkipLines(1)).values())
        .isEqualTo(json("{'id':1,'name':'a'}", "{'id':2,'name':'b'}"));
  }

  @Test
  void aStrayWordDoesNotHideAnAmbiguousDate() {
    assertThatThrownBy(() -> read("id,day / 1,03/04/2026 / 2,n/a", DEFAULTS))
        .hasMessageContaining("--date-order");
  }

  @Test
  void aStreamSaysWhereAColumnTurnsIntoText() {
    assertThat(Reading.of(Reading.text("zip\n10001\n00501\n").as(Format.CSV)).warnings())
        .singleElement()
        .asString()
        .contains("line 3", "--text-column");
  }

  @Test
  void aStreamIsTypedByTheRowsSoFar() {
    assertThat(Reading.of(Reading.text("a\n1\n007\n2\n").as(Format.CSV)).values())
        .isEqualTo(json("{'a':1}", "{'a':'007'}", "{'a':'2'}"));
    assertThatThrownBy(() -> Reading.of(Reading.text("a;b\n1;2\n1,5;2").as(Format.CSV)))
        .hasMessageContainingAll("line 3", "--decimal-mark");
  }

  @Test
  void otherEncodingsAndGiantRowsAreRefused() {
    assertThatThrownBy(
            () -> Reading.of(Reading.bytes("a\ncafé\n".getBytes(ISO_8859_1)).as(Format.CSV)))
        .hasMessageContaining("Save it as UTF-8");
    assertThatThrownBy(() -> Reading.of(Reading.endless("a,b\n1,\"", "x").as(Format.CSV)))
        .hasMessageContaining("line 2: The record is larger than 1 MiB");
  }

  private Reading read(String text, CsvOptions options) throws IOException {
    Path file = folder.resolve("prices.csv");
    Files.writeString(file, text.replace(" / ", "\n").replace('\'', '"'));
    return Reading.of(Input.file(file).with(options));
  }

  private static List<String> json(String... values) {
    return Stream.of(values).map(value -> value.replace('\'', '"')).toList();
  }
}
