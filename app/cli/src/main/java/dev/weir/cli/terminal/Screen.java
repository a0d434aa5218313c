package dev.weir.cli.terminal;

import java.util.Map;
import java.util.Properties;

/**
 * What is at the other end of the three standard streams.
 *
 * @param colour whether the user wants colour on those that are terminals
 * @param width the terminal's columns
 */
public record Screen(
    boolean inIsTerminal, boolean outIsTerminal, boolean errIsTerminal, boolean colour, int width) {
  public static final String PROPERTY_PREFIX = "weir.terminal.";
  private static final int USUAL_WIDTH = 80;

  /** All three are files or pipes. */
  public static final Screen NONE = new Screen(false, false, false, false, USUAL_WIDTH);

  /** Java cannot ask this of each stream, so the launcher does, and passes it in properties. */
  public static Screen of(Properties system, Map<String, String> environment) {
    boolean dumb = "dumb".equals(environment.get("TERM"));
    String width = system.getProperty(PROPERTY_PREFIX + "width", "");
    return new Screen(
        Boolean.parseBoolean(system.getProperty(PROPERTY_PREFIX + "in")),
        Boolean.parseBoolean(system.getProperty(PROPERTY_PREFIX + "out")),
        Boolean.parseBoolean(system.getProperty(PROPERTY_PREFIX + "err")) && !dumb,
        environment.getOrDefault("NO_COLOR", "").isEmpty() && !dumb,
        width.matches("[1-9]\\d{0,3}") ? Integer.parseInt(width) : USUAL_WIDTH);
  }
}
