package dev.weir.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.terminal.Table.Column;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TerminalTest {
  private static final String ERASE = "\r\033[K";

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private long nowNanos;

  private Terminal on(Screen screen) {
    return new Terminal(out, err, screen);
  }

  @Test
  void tableAlignsWideTextAndNumbers() {
    var table = new Table(on(Screen.NONE), List.of(Column.text("dish"), Column.number("n")));
    table.add(List.of("寿司", "7"));
    table.add(List.of("a\nb\033", "1200"));
    table.flush();

    assertThat(out.toString(UTF_8).lines())
        .containsExactly(
            "dish           n", "----------  ----", "寿司           7", "a\\nb\\u001b  1200");
  }

  @Test
  void longTableIsPrintedAsItComesUnderOneHeader() {
    var table = new Table(on(Screen.NONE), List.of(Column.text("id")));
    for (int row = 0; row < 2_500; row++) {
      table.add(List.of("row"));
    }

    assertThat(out.toString(UTF_8)).hasLineCount(2_002);
    table.flush();
    assertThat(out.toString(UTF_8)).hasLineCount(2_502).containsOnlyOnce("id");
  }

  @ParameterizedTest
  @CsvSource({"abc,3", "e\u0301,1", "한글,4", "ｱ,1", "🍕,2", "👩\u200d🍳,2", "🇫🇷,2", "❤\ufe0f,2"})
  void measuresGlyphs(String text, int columns) {
    assertThat(Text.width(text)).isEqualTo(columns);
  }

  @Test
  void spellsOutWhatCommandsATerminal() {
    assertThat(Text.harmlessLines("a\r\n\tb\r\u009b\u202e\007"))
        .isEqualTo("a\n\tb\\r\\u009b\\u202e\\u0007");
  }

  @Test
  void jsonLineEscapesItsText() {
    new JsonLine()
        .with("a", "\"\n\u009b")
        .with("n", 7)
        .printTo(on(new Screen(false, true, true, true, 80)));

    assertThat(out.toString(UTF_8)).isEqualTo("{\"a\":\"\\\"\\n\\u009b\",\"n\":7}\n");
  }

  @Test
  void colourNeedsATerminalAndNoObjection() {
    var launcher = new Properties();
    launcher.setProperty("weir.terminal.err", "true");

    on(Screen.of(launcher, Map.of())).error("a");
    on(Screen.of(launcher, Map.of("NO_COLOR", "1"))).error("b");
    on(Screen.of(launcher, Map.of("TERM", "dumb"))).error("c");
    on(Screen.of(new Properties(), Map.of())).error("d");

    assertThat(err.toString(UTF_8).lines())
        .containsExactly("\033[1;31merror:\033[0m a", "error: b", "error: c", "error: d");
  }

  @Test
  void progressAppearsAfterAMomentAndMakesWayForNotes() {
    Terminal terminal = on(new Screen(false, false, true, false, 23));
    try (var bar = new ProgressBar(terminal, "Read", () -> nowNanos)) {
      bar.update(1, 10);
      assertThat(err.size()).isZero();
      advanceOneSecond();
      bar.update(5, 10);
      bar.update(6, 10);
      terminal.note("note");
      advanceOneSecond();
      bar.update(1234, 0);
    }

    assertThat(err.toString(UTF_8).split(Pattern.quote(ERASE), -1))
        .containsExactly("", "Read [#####-----]  50%", "note\n", "Read 1,234", "");
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 12, 13, 14, 20, 22, 40, 200})
  void progressNeverWraps(int width) {
    var bar =
        new ProgressBar(on(new Screen(false, true, true, false, width)), "寿司 load", () -> nowNanos);
    advanceOneSecond();
    bar.update(20, 10);

    assertThat(err.toString(UTF_8)).endsWith("100%");
    assertThat(Text.width(err.toString(UTF_8).replace(ERASE, ""))).isLessThan(width);
  }

  @Test
  void progressStaysOutOfFiles() {
    try (var bar =
        new ProgressBar(on(new Screen(false, true, false, true, 80)), "Read", () -> nowNanos)) {
      advanceOneSecond();
      bar.update(5, 10);
    }

    assertThat(err.size()).isZero();
  }

  private void advanceOneSecond() {
    nowNanos += Duration.ofSeconds(1).toNanos();
  }
}
