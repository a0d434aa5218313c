package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.Cli.Result;
import dev.weir.core.WeirException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

class RootCommandTest {
  @TempDir Path home;

  @Command
  static final class Act extends WeirCommand {
    @Parameters String what;

    @Override
    int run() throws InterruptedException {
      terminal().print("naïve 寿司");
      switch (what) {
        case "fail" -> throw new CompletionException(new WeirException("No topic '\033[2J'."));
        case "crash" -> throw new IllegalStateException("broken");
        case "wait" -> {
          var stopped = new CountDownLatch(1);
          stop().onRequest(stopped::countDown);
          stopped.await();
        }
        default -> {}
      }
      return 0;
    }
  }

  private Cli acting() {
    return new Cli(home).command("act", Act.class);
  }

  @Test
  void helpGoesToStandardOutput() {
    Result root = new Cli(home).run("--help");
    Result up = new Cli(home).run("up", "--help");

    assertThat(root.exitCode()).isZero();
    assertThat(root.out()).contains("Usage: weir", "up", "down", "--version");
    assertThat(up.out()).contains("Usage: weir up", "--detach", "--bootstrap-server");
    assertThat(new Cli(home).run("--version").out()).startsWith("weir ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          dwon           | There is no command 'dwon'. Did you mean 'down'? See 'weir --help'.
          up --prot 1    | There is no option '--prot'. Did you mean '--port'? See 'weir up --help'.
          up --port x    | 'x' is not an int
          up --port 70000| A port is a number from 0 to 65535, not 70000.
          up --brokers 0 | 1 to 16 brokers, not 0.
          down now       | Did not expect 'now'.
          --json         | Name a command.
          """)
  void wrongCallExitsWithTwo(String args, String message) {
    Result result = new Cli(home).run(args.split(" "));

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "down -X ssl.key.password hunter2",
        "down -X hunter2",
        "down -x ssl.key.password=hunter2",
        "down ssl.key.password=hunter2",
        "down -b -Xssl.key.password=hunter2",
        "down -X sasl.jaas.config=Module required password=hunter2",
        "up --port ssl.key.password=hunter2"
      })
  void wrongCallRepeatsNoSecret(String args) {
    Result result = new Cli(home).run((args + " --verbose").split(" "));

    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).startsWith("error: ").doesNotContain("hunter2");
  }

  @Test
  void failureIsOneHarmlessSentenceAfterTheDataSoFar() {
    assertThat(acting().run("act", "fail"))
        .isEqualTo(new Result(1, "naïve 寿司\n", "error: No topic '\\u001b[2J'.\n"));
  }

  @Test
  void stackTraceIsBehindVerbose() {
    assertThat(acting().run("act", "crash").err()).contains("broken", "--verbose").hasLineCount(1);
    assertThat(acting().run("act", "crash", "--verbose").err()).contains("\tat dev.weir.cli.");
  }

  @Test
  void closedPipeEndsQuietly() throws IOException {
    assertThat(acting().intoClosedPipe().run("act", "print")).isEqualTo(new Result(0, "", ""));
  }

  @Test
  void fullDiskIsAFailure() {
    var full =
        new OutputStream() {
          @Override
          public void write(int oneByte) throws IOException {
            throw new IOException("No space left on device");
          }
        };

    assertThat(acting().outputTo(full).run("act", "print"))
        .isEqualTo(new Result(1, "", "error: Cannot write the output: No space left on device.\n"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"wait", "crash"})
  void interruptedWorkIsQuietButNoSuccess(String what) {
    Cli cli = acting();
    cli.interrupt();

    assertThat(cli.run("act", what)).isEqualTo(new Result(130, "naïve 寿司\n", ""));
  }
}
