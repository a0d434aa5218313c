package dev.weir.cli.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.terminal.Screen;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Has the terminal pass each key on at once, until this is closed. Where {@code stty} cannot do
 * that, keys arrive after Enter.
 */
public final class SingleKeys implements AutoCloseable {
  private final AtExit restore;

  private SingleKeys(Optional<String> before) {
    restore = new AtExit(() -> before.ifPresent(SingleKeys::stty));
    before.ifPresent(unused -> stty("-icanon", "-echo", "min", "1"));
  }

  public static SingleKeys on(Screen screen) {
    return new SingleKeys(screen.inIsTerminal() ? stty("-g") : Optional.empty());
  }

  @Override
  public void close() {
    restore.runNow();
  }

  private static Optional<String> stty(String... arguments) {
    try {
      Process stty =
          new ProcessBuilder(Stream.concat(Stream.of("stty"), Stream.of(arguments)).toList())
              .redirectInput(Redirect.INHERIT)
              .redirectError(Redirect.DISCARD)
              .start();
      String output = new String(stty.getInputStream().readAllBytes(), UTF_8).strip();
      return stty.onExit().join().exitValue() == 0 ? Optional.of(output) : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
