package dev.weir.cli.terminal;

import java.time.Duration;
import java.util.Locale;
import java.util.function.LongSupplier;

/**
 * Shows how far some work has come. It appears only on a terminal, and only once the work has run
 * for a moment. Closing it erases it. Any thread may update it, as often as it likes.
 */
public final class ProgressBar implements AutoCloseable {
  private static final long QUIET_NANOS = Duration.ofMillis(500).toNanos();
  private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();
  private static final int WIDEST_BAR = 30;

  private final Terminal terminal;
  private final String label;
  private final LongSupplier nanoClock;
  private long nextDrawNanos;
  private boolean closed;

  ProgressBar(Terminal terminal, String label, LongSupplier nanoClock) {
    this.terminal = terminal;
    this.label = Text.harmless(label);
    this.nanoClock = nanoClock;
    this.nextDrawNanos = nanoClock.getAsLong() + QUIET_NANOS;
  }

  /** Reports progress in any unit. With a total of 0 or less, only the count is shown. */
  public synchronized void update(long done, long total) {
    long nowNanos = nanoClock.getAsLong();
    if (terminal.screen().errIsTerminal() && !closed && nowNanos - nextDrawNanos >= 0) {
      nextDrawNanos = nowNanos + REDRAW_NANOS;
      terminal.showStatus(line(done, total));
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    terminal.clearStatus();
  }

  /** A line that wraps cannot be erased, so the bar and then the label give way. */
  private String line(long done, long total) {
    double share = total > 0 ? Math.max(0, Math.min(1, (double) done / total)) : 0;
    String figure =
        total > 0
            ? String.format(Locale.ROOT, "%3d%%", (int) (share * 100))
            : String.format(Locale.ROOT, "%,d", done);
    int room = terminal.screen().width() - Text.width(label) - figure.length() - 2;
    if (room < 0) {
      return figure;
    }
    int cells = Math.min(WIDEST_BAR, room - 3);
    if (total <= 0 || cells < 5) {
      return label + " " + figure;
    }
    int filled = (int) (share * cells);
    return label + " [" + "#".repeat(filled) + "-".repeat(cells - filled) + "] " + figure;
  }
}
