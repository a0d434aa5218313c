package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.WeirException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import picocli.CommandLine.Option;

/** Consent to something that cannot be undone: an answer at a terminal, or {@code --yes}. */
final class Confirmation {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask first. Needed where there is no terminal.")
  private boolean yes;

  /** Returns only with consent to an action such as "delete topic 'orders'". */
  void require(WeirCommand command, String action) throws IOException {
    if (yes) {
      return;
    }
    if (!command.terminal().screen().inIsTerminal()) {
      throw command.wrongCall("There is no terminal to ask at. To " + action + ", add --yes.");
    }
    command.terminal().note("Really " + action + "? This cannot be undone. [y/N]");
    String answer =
        new BufferedReader(new InputStreamReader(command.invocation().in(), UTF_8)).readLine();
    if (answer == null || !answer.strip().matches("(?i)y|yes")) {
      throw new WeirException("Cancelled. Nothing was changed.");
    }
  }
}
