package dev.weir.cli;

import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
    description = "Print a script that completes commands and options in a shell.",
    footerHeading = "%nExamples:%n",
    footer = {"  source <(weir completion bash)", "  weir completion zsh > ~/.weir-completion.zsh"})
final class CompletionCommand extends WeirCommand {
  enum Shell {
    BASH,
    ZSH
  }

  @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
  private Shell shell = Shell.BASH;

  @Override
  int run() {
    CommandLine weir = RootCommand.everything();
    dropAliases(weir);
    if (shell == Shell.ZSH) {
      // The script goes through zsh's emulation of bash, which needs zsh's own completion loaded.
      terminal().print("(( $+functions[compdef] )) || { autoload -U +X compinit && compinit; }");
    }
    terminal().print(AutoComplete.bash("weir", weir).stripTrailing());
    return ExitCode.OK;
  }

  /** Kafka's spellings are accepted, but not offered. */
  private static void dropAliases(CommandLine command) {
    for (CommandLine subcommand : List.copyOf(command.getSubcommands().values())) {
      subcommand.getCommandSpec().aliases(new String[0]);
      dropAliases(subcommand);
    }
  }
}
