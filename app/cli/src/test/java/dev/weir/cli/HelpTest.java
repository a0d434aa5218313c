package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
  private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|'[^']*'|\\S+");

  @TempDir Path home;

  static Stream<String> commands() {
    return below(RootCommand.everything()).map(command -> command.getCommandSpec().qualifiedName());
  }

  private static Stream<CommandLine> below(CommandLine command) {
    return command.getSubcommands().values().stream()
        .distinct()
        .flatMap(each -> Stream.concat(Stream.of(each), below(each)));
  }

  @ParameterizedTest
  @MethodSource("commands")
  void eachCommandHasExamplesThatParse(String command) {
    String help =
        new Cli(home).run((command.substring("weir ".length()) + " --help").split(" ")).out();

    assertThat(help).containsPattern("\nExamples?:\n");
    List<String> examples =
        help.substring(help.lastIndexOf("\nExample"))
            .lines()
            .filter(line -> line.contains(command))
            .toList();
    assertThat(examples).isNotEmpty();
    for (String example : examples) {
      String[] args =
          WORD.matcher(example.substring(example.indexOf(command)).replaceFirst("\\)$", ""))
              .results()
              .map(word -> word.group())
              .skip(1)
              .takeWhile(word -> !word.matches("[<>|#]"))
              .toArray(String[]::new);
      assertThat(RootCommand.everything().parseArgs(args).hasSubcommand()).as(example).isTrue();
    }
  }

  @ParameterizedTest
  @MethodSource("commands")
  void eachCommandIsInTheManual(String command) throws IOException {
    assertThat(Files.readString(Path.of("../../docs/cli.md"))).contains("`" + command);
  }

  @Test
  void bashCompletesCommandsAndOptions() throws Exception {
    Path script =
        Files.writeString(home.resolve("weir.bash"), new Cli(home).run("completion", "bash").out());

    assertThat(completions(script, "weir", "gr")).containsExactly("groups");
    assertThat(completions(script, "weir", "groups", ""))
        .containsExactlyInAnyOrder("list", "describe", "reset", "undo", "delete");
    assertThat(completions(script, "weir", "groups", "reset", "billing", "--to-e"))
        .containsExactly("--to-earliest");
  }

  private static List<String> completions(Path script, String... words) throws Exception {
    String pressTab =
        """
        source "$0"
        compopt() { :; } # The real one works only under a prompt.
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
        read -ra registered <<<"$(complete -p weir | sed 's/.*-F //')"
        "${registered[0]}"
        printf '%s\\n' "${COMPREPLY[@]}"
        """;
    Process bash =
        new ProcessBuilder(
                Stream.concat(
                        Stream.of("bash", "-c", pressTab, script.toString()), Stream.of(words))
                    .toList())
            .redirectErrorStream(true)
            .start();
    return new String(bash.getInputStream().readAllBytes(), UTF_8)
        .lines()
        .map(String::strip)
        .toList();
  }
}
