package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Cli.Result;
import dev.weir.core.Cluster;
import dev.weir.testkit.TestTopics;
import dev.weir.testkit.WithKafka;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@WithKafka
class SqlCommandTest {
  @TempDir Path folder;
  private final String topic = TestTopics.uniqueName("t");
  private Cli cli;

  @BeforeEach
  void nameTheCluster(Cluster cluster) {
    cli = new Cli(folder).env("WEIR_BOOTSTRAP_SERVER", cluster.bootstrapServers());
  }

  @Test
  void theFirstExampleRunsOnATemporaryCluster() {
    Result result =
        new Cli(folder)
            .run(
                "sql",
                "--load",
                "orders=../../examples/orders.jsonl",
                "-f",
                "../../examples/revenue.sql");

    assertThat(result.err()).contains("temporary embedded Kafka").hasLineCount(1);
    assertThat(result.exitCode()).isZero();
    assertThat(result.lines())
        .hasSize(18)
        .startsWith(
            "hour                  dish          orders  revenue",
            "--------------------  ------------  ------  -------",
            "2026-03-14T18:00:00Z  ramen             27   475.00",
            "2026-03-14T18:00:00Z  pad thai          10   212.00")
        .endsWith("2026-03-14T21:00:00Z  falafel wrap       5    52.50");
  }

  @Test
  void mistakesAreReportedBeforeAnyBrokerStarts() throws IOException {
    Cli unnamed = new Cli(folder);

    Result syntax = unnamed.run("sql", "--load", load("{}"), "SELECT * FORM t");
    Result missing =
        unnamed.run("sql", "--load", "t=" + folder.resolve("dta.json"), "SELECT * FROM t");

    assertThat(syntax)
        .isEqualTo(
            new Result(
                1,
                "",
                """
                error: Did not expect 't' here. Did you mean FROM for FORM?
                  line 1 | SELECT * FORM t
                         |               ^
                """));
    assertThat(missing.exitCode()).isEqualTo(1);
    assertThat(missing.err()).contains("Did you mean 'data.json'?").hasLineCount(1);
  }

  @Test
  void printsATableThatCannotCommandTheTerminal() throws IOException {
    Result result =
        cli.onTerminal()
            .run(
                "sql",
                "--load",
                load("{\"s\":\"a\\u001b[2J\\n\",\"n\":1}{\"n\":100}"),
                select("s, n"));

    assertThat(result.lines())
        .containsExactly(
            "s               n", "------------  ---", "a\\u001b[2J\\n    1", "NULL          100");
    assertThat(result.err()).containsPattern("2 rows from 2 records in \\d+\\.\\d\\d s\n$");
  }

  @Test
  void takesTheScriptFromAnArgumentAFileOrStandardInput() throws IOException {
    String script = "-- two answers\r\nSELECT 1 AS a;\r\nSELECT 'é' AS b;\r\n";
    Path file = Files.writeString(folder.resolve("q.sql"), "\uFEFF" + script);
    var expected = new Result(0, "{\"a\":1}\n{\"b\":\"é\"}\n", "");

    assertThat(cli.run("sql", script, "--json")).isEqualTo(expected);
    assertThat(cli.run("sql", "-f", file.toString(), "--json")).isEqualTo(expected);
    assertThat(cli.input(script).run("sql", "--json")).isEqualTo(expected);
    assertThat(cli.run("sql").out()).isEqualTo("a\n-\n1\n\nb\n-\né\n");
  }

  @Test
  void aScriptInAnotherEncodingIsNamed() throws IOException {
    Path file = Files.writeString(folder.resolve("q.sql"), "SELECT 1", UTF_16);

    assertThat(cli.run("sql", "-f", file.toString()).err()).contains("Save it as UTF-8");
  }

  @Test
  void wrongCallsExitWith2() throws IOException {
    assertWrongCall("weir sql 'SELECT * FROM orders LIMIT 10'", "sql");
    assertWrongCall("not both", "sql", "SELECT 1", "-f", "q.sql");
    assertWrongCall("write -f q.sql", "sql", "q.sql");
    assertWrongCall("orders=orders.jsonl", "sql", "--load", "orders.jsonl", "SELECT 1");
    assertWrongCall("twice", "sql", "--load", load("{}"), "--load", load("{}"), "SELECT 1");
    assertWrongCall("only once", "sql", "--load", "t=-");
    assertWrongCall("is not a size", "sql", "--state-memory", "lots", "SELECT 1");
    assertWrongCall("above 0", "sql", "--state-memory", "0", "SELECT 1");
  }

  @Test
  void aFileGivesTheSameRowsHoweverItWasSaved() {
    Result result =
        cli.input("\uFEFF{\"n\":1}\r\n\r\n{\"n\":2}")
            .run("sql", "--json", "--load", topic + "=-", select("*"));

    assertThat(result).isEqualTo(new Result(0, "{\"n\":1}\n{\"n\":2}\n", ""));
  }

  @Test
  void loadsCsvWithItsFlags() throws IOException {
    Path file = Files.writeString(folder.resolve("data.csv"), "zip;day\n00501;03/04/2026\n");

    assertThat(
            cli.run(
                    "sql",
                    "--json",
                    "--load",
                    topic + "=" + file,
                    "--date-order",
                    "dmy",
                    select("*"))
                .lines())
        .containsExactly("{\"zip\":\"00501\",\"day\":\"2026-04-03\"}");
  }

  @Test
  void numbersKeepTheirDigits() throws IOException {
    String record = "{\"id\":9007199254740993,\"price\":799.929496989092949698,\"round\":10.0}";
    String table =
        "CREATE TABLE " + topic + " (id BIGINT, price DECIMAL(21, 18), round DECIMAL(3, 1));";

    assertThat(cli.run("sql", "--json", "--load", load(record), table + select("*")).lines())
        .containsExactly(record);
    assertThat(cli.run("sql", "--json", select("id, round")).lines())
        .containsExactly("{\"id\":9007199254740993,\"round\":10.0}");
  }

  @Test
  void aColumnHoldsNumbersThatComeLate() throws IOException {
    String records = "{\"a\":null,\"b\":1}\n".repeat(3_000) + "{\"a\":7,\"b\":1.5}";

    assertThat(
            cli.run("sql", "--json", "--load", load(records), select("SUM(a) AS a, SUM(b) AS b"))
                .lines())
        .containsExactly("{\"a\":7,\"b\":3001.5}");
  }

  @Test
  void secondsDrawAWarningThatSaysWhatToDo() throws IOException {
    String windows =
        "SELECT window_start FROM TUMBLE(TABLE " + topic + ", DESCRIPTOR(ts), INTERVAL '1' DAY)";
    String table =
        "CREATE TABLE " + topic + " (ts TIMESTAMP(3)) WITH ('json.epoch-unit' = 'seconds');";

    assertThat(cli.run("sql", "--load", load("{\"ts\":1700000000}"), windows).err())
        .startsWith("warning:")
        .contains("looks like seconds", "'json.epoch-unit' = 'seconds'");
    assertThat(cli.run("sql", "--json", table + windows))
        .isEqualTo(new Result(0, "{\"window_start\":\"2023-11-14T00:00:00Z\"}\n", ""));
  }

  @Test
  void aBrokenLineIsNamedAndNoQueryRuns() throws IOException {
    Result result =
        cli.run("sql", "--load", load(numbers(4_999) + "{\"n\":}\n"), select("COUNT(*)"));

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.err())
        .contains("data.json")
        .containsPattern("(?i)line 5,?000")
        .containsPattern("4,?999 written");
  }

  @Test
  void aRecordAboveTheSizeLimitIsNamed() throws IOException {
    Result result =
        cli.run("sql", "--load", load("{\"s\":\"" + "x".repeat(2_000_000) + "\"}"), select("*"));

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).contains("2000008 bytes", "at most 1048588 bytes");
  }

  @Test
  void nullAnEmptyValueAndATombstoneDiffer(TestTopics topics) {
    String mixed = topics.create(1);
    topics.send(
        List.of(
            new ProducerRecord<>(mixed, "null"),
            new ProducerRecord<>(mixed, ""),
            new ProducerRecord<>(mixed, "key", null)));

    assertThat(cli.run("sql", "--json", "SELECT __value AS v FROM " + mixed).lines())
        .containsExactly("{\"v\":\"null\"}", "{\"v\":\"\"}", "{\"v\":null}");
  }

  @Test
  void aBadRecordStopsTheQueryOrIsCounted(TestTopics topics) {
    String mixed = topics.create(1);
    topics.send(mixed, "{\"n\":1}", "{oops", "{\"n\":2}");
    String sum = "SELECT SUM(n) AS n FROM " + mixed;

    Result failed = cli.run("sql", sum);
    Result skipped = cli.run("sql", "--json", "--on-error", "skip", sum);

    assertThat(failed.exitCode()).isEqualTo(1);
    assertThat(failed.err())
        .contains("topic '" + mixed + "', partition 0, offset 1", "--on-error skip");
    assertThat(skipped.exitCode()).isZero();
    assertThat(skipped.lines()).containsExactly("{\"n\":3}");
    assertThat(skipped.err()).endsWith("Skipped 1 bad record.\n");
  }

  @Test
  void stateHasALimit() throws IOException {
    Result result =
        cli.run(
            "sql",
            "--load",
            load(numbers(20_000)),
            "--state-memory",
            "64KB",
            select("n, COUNT(*)") + " GROUP BY n");

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.err()).contains("GROUP BY n", "64 KiB", "--state-memory");
  }

  @Test
  void aTopicWithRecordsIsNotLoadedAgain() throws IOException {
    assertThat(cli.run("sql", "--load", load("{\"n\":1}"), select("*")).exitCode()).isZero();

    assertThat(cli.run("sql", "--load", load("{\"n\":1}"), select("*")).exitCode()).isEqualTo(1);
    assertThat(cli.run("sql", "--json", select("COUNT(*) AS n")).lines())
        .containsExactly("{\"n\":1}");
  }

  @Test
  void aClosedPipeEndsQuietly() throws IOException {
    cli.intoClosedPipe();

    assertThat(cli.run("sql", "--load", load(numbers(20_000)), select("*")))
        .isEqualTo(new Result(0, "", ""));
    assertThat(cli.run("sql", "--json", select("*"))).isEqualTo(new Result(0, "", ""));
  }

  @Test
  void controlCCancels() throws IOException {
    var out =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            super.write(bytes, offset, length);
            cli.interrupt();
          }
        };
    String records = numbers(50_000);

    Result result = cli.outputTo(out).run("sql", "--json", "--load", load(records), select("*"));

    assertThat(result).isEqualTo(new Result(130, "", ""));
    assertThat(out.size()).isBetween(1, records.length() - 1);
    assertThat(Thread.interrupted()).isFalse();
  }

  private void assertWrongCall(String advice, String... args) {
    Result result = cli.run(args);
    assertThat(result.err()).contains(advice);
    assertThat(result.exitCode()).isEqualTo(2);
  }

  private String load(String content) throws IOException {
    return topic + "=" + Files.writeString(folder.resolve("data.json"), content);
  }

  private String select(String columns) {
    return "SELECT " + columns + " FROM " + topic;
  }

  private static String numbers(int count) {
    return IntStream.range(0, count).mapToObj(n -> "{\"n\":" + n + "}\n").collect(joining());
  }
}
