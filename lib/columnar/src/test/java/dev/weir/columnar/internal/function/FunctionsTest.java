package dev.weir.columnar.internal.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.weir.columnar.DataType;
import dev.weir.columnar.internal.expression.Expr;
import dev.weir.columnar.internal.operator.Driver;
import dev.weir.columnar.internal.operator.FilterProject;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Each case runs twice: on literals, which are folded, and on columns, which are compiled. */
class FunctionsTest {
  private static final Instant TIME = Instant.parse("2024-02-29T13:45:30.123Z");

  /** An operand that is a literal in both runs. */
  private record Word(Object value) {}

  @Test
  void textCountsCharactersAndNotBytes() {
    check("STRASSE É", "UPPER", "straße é");
    check("Hello O'Neil Émile", "INITCAP", "hELLO o'neil émile");
    check(3, "LENGTH", "a😀é");
    check(7, "OCTET_LENGTH", "a😀é");
    check("😀é", "SUBSTR", "a😀é", -2);
    check("a😀", "LEFT", "a😀é", 2);
    check("😀é", "RIGHT", "a😀é", 2);
    check("abc", "RIGHT", "abc", 9);
    check("é😀a", "REVERSE", "a😀é");
    check("b", "BTRIM", "éabaé", "aé");
    check("b  ", "LTRIM", "  b  ");
    check("  b", "RTRIM", "  b  ");
    check("éxéhi", "LPAD", "hi", 5, "éx");
    check("h", "RPAD", "hi", 1, "?");
    check("ababab", "REPEAT", "ab", 3);
    check(3, "POSITION", "c", "é😀c");
    check(4, "LOCATE", "a", "abca", 2);
    check(0, "INSTR", "abc", "z");
    check("This is a new string", "OVERLAY", "This is an old string", " new", 10, 5);
    check("", "SPLIT_INDEX", "a,,c", ",", 1);
    check(null, "SPLIT_INDEX", "a,,c", ",", 3);
    check(true, "STARTSWITH", "abc", "ab");
    check(false, "ENDSWITH", "c", "abc");
  }

  @Test
  void textIsJoinedMatchedAndEncoded() {
    check("a1TRUE", "CONCAT", "a", 1, true);
    check(null, "CONCAT", "a", null);
    check("a, , b", "CONCAT_WS", ", ", null, "a", "", null, "b");
    check("", "CONCAT_WS", ", ", null, null);
    check(true, "LIKE", "50%", "50!%", "!");
    check(false, "LIKE", "500", "50!%", "!");
    check(true, "ILIKE", "ÉCLAIR", "é_l%");
    check(233, "ASCII", "é");
    check("é", "CHR", 233);
    check("aGk=", "TO_BASE64", "hi");
    check("hi", "FROM_BASE64", "aGk=");
    check("900150983cd24fb0d6963f7d28e17f72", "MD5", "abc");
    check("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", "SHA256", "abc");
  }

  @Test
  void numbersAreExactWhereTheyCanBe() {
    check(4_294_967_294L, "+", Integer.MAX_VALUE, Integer.MAX_VALUE);
    check(-3L, "/", -7, 2);
    check(-1L, "MOD", -7, 2);
    check(new BigDecimal("0.3"), "+", new BigDecimal("0.1"), new BigDecimal("0.2"));
    check(new BigDecimal("23.7881"), "*", new BigDecimal("19.99"), new BigDecimal("1.19"));
    check(new BigDecimal("0.666667"), "/", new BigDecimal("2"), new BigDecimal("3"));
    check(1.01, "ROUND", 1.005, 2);
    check(new BigDecimal("-10"), "FLOOR", new BigDecimal("-9.1"));
    check(-1.0, "CEIL", -1.5);
    check(1200L, "ROUND", 1249L, -2);
    check(new BigDecimal("1.5"), "ABS", new BigDecimal("-1.5"));
    check(-1, "SIGN", -0.1);
    check(1024.0, "POWER", 2, 10);
    check(3.0, "SQRT", "9");
    check(3.0, "LOG2", 8);
    check(2.5, "GREATEST", 1, 2.5, new BigDecimal("2"));
    check(null, "LEAST", 1, null);
    assertThat((Double) ((Expr.Literal) Expressions.call("SIN", Expressions.call("PI"))).value())
        .isCloseTo(0, within(1e-15));
  }

  @Test
  void comparisonsReadTextAsTheOtherType() {
    check(false, "=", 9007199254740993L, "9007199254740992");
    check(true, "=", 9007199254740993L, "9007199254740993");
    check(true, ">", TIME, "2024-02-29");
    check(true, "<", LocalDate.of(2024, 2, 29), "2024-02-29 00:01");
    check(true, "IS DISTINCT FROM", 1, null);
    check(true, "IS NOT DISTINCT FROM", null, null);
    check(true, "IS NOT FALSE", (Object) null);
    check(null, "NULLIF", 2, 2L);
    check(7L, "IFNULL", null, 7L);
    check("no", "IF", null, "yes", "no");
  }

  @Test
  void timesFollowTheCalendarInUtc() {
    check(5L, "DAYOFWEEK", TIME);
    check(9L, "WEEK", TIME);
    check(1L, "QUARTER", LocalDate.of(2024, 3, 31));
    check(13L, "HOUR", LocalTime.of(13, 5));
    check(123L, "EXTRACT", new Word("millisecond"), TIME);
    check(Instant.parse("2024-02-26T00:00:00Z"), "DATE_TRUNC", new Word("week"), TIME);
    check(
        Instant.parse("1969-12-31T23:00:00Z"), "FLOOR", Instant.ofEpochMilli(-1), new Word("HOUR"));
    check(Instant.parse("2024-04-01T00:00:00Z"), "CEIL", TIME, new Word("QUARTER"));
    check(
        LocalDate.of(2025, 2, 28), "TIMESTAMPADD", new Word("YEAR"), 1, LocalDate.of(2024, 2, 29));
    check(TIME.plusNanos(1000), "TIMESTAMPADD", new Word("MICROSECOND"), 1, TIME);
    check(-1L, "TIMESTAMPDIFF", new Word("MONTH"), TIME, "2024-01-15");
    check("Thu 29.02.2024", "DATE_FORMAT", TIME, "EEE dd.MM.yyyy");
    check(
        Instant.parse("2026-04-03T10:00:00Z"),
        "TO_TIMESTAMP",
        "03/04/2026 12:00 +02:00",
        "dd/MM/yyyy HH:mm XXX");
    check(LocalDate.of(2026, 3, 4), "TO_DATE", "03/04/2026", "MM/dd/yyyy");
    check(Instant.parse("2023-11-14T22:13:20Z"), "TO_TIMESTAMP_LTZ", 1_700_000_000, new Word(0));
    check(
        Instant.parse("2023-11-14T22:13:20.250Z"),
        "TO_TIMESTAMP_LTZ",
        1_700_000_000.25,
        new Word(0));
    check("2023-11-14 22:13:20", "FROM_UNIXTIME", 1_700_000_000);
    check(1_700_000_000L, "UNIX_TIMESTAMP", "2023-11-14 22:13:20");
    check(TIME.toEpochMilli(), "UNIX_MILLIS", TIME);
  }

  @Test
  void castsKeepTheirValue() {
    checkCast(12, " 12 ", DataType.INT);
    checkCast(-2L, -2.9, DataType.BIGINT);
    checkCast(new BigDecimal("0.13"), 0.125, DataType.decimal(3, 2));
    checkCast(1.5f, new BigDecimal("1.5"), DataType.FLOAT);
    checkCast(true, "true", DataType.BOOLEAN);
    checkCast(false, 0, DataType.BOOLEAN);
    checkCast(1.0, true, DataType.DOUBLE);
    checkCast("0.1", 0.1f, DataType.STRING);
    checkCast("2024-02-29 13:45:30.123", TIME, DataType.STRING);
    checkCast(LocalDate.of(2001, 1, 3), "2001/01/03 10:00", DataType.DATE);
    checkCast(LocalTime.parse("13:45:30.123"), TIME, DataType.TIME);
    checkCast(TIME, String.valueOf(TIME.toEpochMilli()), DataType.TIMESTAMP);
    checkCast(Instant.ofEpochSecond(1_700_000_000), "1700000000", DataType.TIMESTAMP);
    checkCast(TIME, TIME.toEpochMilli(), new DataType.Timestamp(9));
  }

  @Test
  void aBadValueCostsItsRowAndSaysWhy() {
    checkFails("division by zero", "/", 1, 0);
    checkFails("division by zero", "/", 1.5, 0.0);
    checkFails("overflows BIGINT", "*", Long.MAX_VALUE, 2);
    checkFails(
        "does not fit DECIMAL(38, 0)",
        "+",
        new BigDecimal("9".repeat(38)),
        new BigDecimal("9".repeat(38)));
    checkFails("above the limit of 256 MiB", "REPEAT", "abc", Long.MAX_VALUE);
    checkFails("'31/02/2026' is not a time in the pattern", "TO_DATE", "31/02/2026", "dd/MM/yyyy");
    checkFails("HH is the 24-hour clock", "TO_TIMESTAMP", "2026-01-01 09:30", "yyyy-MM-dd hh:mm");
    checkFails(
        "does not fit TIMESTAMP(3)", "TIMESTAMPADD", new Word("YEAR"), Long.MAX_VALUE / 13, TIME);
  }

  @Test
  void warnsOfAnUnlikelyUnitOrSpellingWhereverItIsAssumed() {
    assertThat(warnings("YEAR", 1_700_000_000L))
        .singleElement()
        .asString()
        .contains("looks like seconds", "TO_TIMESTAMP_LTZ(operand, 0)");
    assertThat(warnings(">", 1_700_000_000_000_000L, TIME))
        .singleElement()
        .asString()
        .contains("looks like microseconds");
    assertThat(warnings("TO_TIMESTAMP_LTZ", 1_700_000_000_000_000_000L))
        .singleElement()
        .asString()
        .contains("looks like nanoseconds");
    assertThat(warnings("LIKE", TIME, "2024/02/%"))
        .singleElement()
        .asString()
        .contains("operand is a TIMESTAMP");

    assertThat(warnings("YEAR", TIME.toEpochMilli())).isEmpty();
    assertThat(warnings("TO_TIMESTAMP_LTZ", 1_700_000_000L, new Word(3))).isEmpty();
    assertThat(warnings("CONCAT", "at ", TIME)).isEmpty();
  }

  private static List<String> warnings(String function, Object... arguments) {
    return run(operands -> Expressions.call(function, operands), true, arguments).warnings;
  }

  @Test
  void aWrongCallIsRefusedBeforeAnyRow() {
    Expr flag = Expressions.column(DataType.row(DataType.field("paid", DataType.BOOLEAN)), "PAID");

    assertThatThrownBy(() -> Expressions.call("uper", flag))
        .hasMessage("There is no function 'uper'. Did you mean 'UPPER'?");
    assertThatThrownBy(() -> Expressions.call("ABS", flag))
        .hasMessage("ABS takes a number, but paid is BOOLEAN.");
    assertThatThrownBy(() -> Expressions.call("LEFT", flag))
        .hasMessage("LEFT takes 2 arguments, not 1.");
    assertThatThrownBy(() -> Expressions.cast(flag, DataType.DATE))
        .hasMessage("paid is BOOLEAN, which cannot be cast to DATE.");
    assertThatThrownBy(() -> Expressions.call("=", flag, Expressions.literal("maybe")))
        .hasMessageContaining("'maybe' is not TRUE or FALSE");
    assertThatThrownBy(() -> Expressions.call("COALESCE", flag, Expressions.literal(1)))
        .hasMessageContaining("cannot mix paid, which is BOOLEAN");
  }

  private static void check(Object expected, String function, Object... arguments) {
    checkBothWays(expected, operands -> Expressions.call(function, operands), arguments);
  }

  private static void checkCast(Object expected, Object value, DataType type) {
    checkBothWays(expected, operands -> Expressions.cast(operands.get(0), type), value);
  }

  private static void checkBothWays(
      Object expected, Function<List<Expr>, Expr> build, Object... arguments) {
    for (boolean asColumns : List.of(false, true)) {
      Driver result = run(build, asColumns, arguments);
      assertThat(result.rows)
          .as("%s %s", Arrays.asList(arguments), result.failures)
          .containsExactly(Arrays.asList(expected));
    }
  }

  private static void checkFails(String reason, String function, Object... arguments) {
    for (boolean asColumns : List.of(false, true)) {
      assertThat(
              run(operands -> Expressions.call(function, operands), asColumns, arguments)
                  .failures
                  .get(0))
          .contains(reason);
    }
  }

  private static Driver run(
      Function<List<Expr>, Expr> build, boolean asColumns, Object... arguments) {
    List<DataType.Field> fields = new ArrayList<>();
    List<Object> row = new ArrayList<>();
    List<Expr> operands = new ArrayList<>();
    for (Object argument : arguments) {
      Expr literal =
          argument == null
              ? Expressions.nullOf(DataType.STRING)
              : Expressions.literal(argument instanceof Word word ? word.value() : argument);
      if (asColumns && argument != null && !(argument instanceof Word)) {
        operands.add(new Expr.ColumnRef(fields.size(), "operand", literal.type()));
        fields.add(DataType.field("operand" + fields.size(), literal.type()));
        row.add(argument);
      } else {
        operands.add(literal);
      }
    }
    List<Expr> result = List.of(build.apply(operands));
    return new Driver()
        .run(
            new DataType.Row(fields),
            List.of(row),
            1,
            context -> new FilterProject(null, result, List.of("result"), context));
  }
}
