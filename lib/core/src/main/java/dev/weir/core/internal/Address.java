package dev.weir.core.internal;

import dev.weir.core.WeirException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a broker listens. */
public record Address(String host, int port) {
  private static final int HIGHEST_PORT = 65_535;
  private static final Pattern SEPARATOR = Pattern.compile(",");

  /** Kafka ignores a protocol name in front, and consoles of cloud vendors often show one. */
  private static final Pattern FORM =
      Pattern.compile(
          "(?:(?:SASL_)?(?:PLAINTEXT|SSL)://)?(?:\\[([\\w:.%]+)]|([\\w.-]+)):(\\d{1,5})");

  /** Reads {@code host:port}, or several of them with commas between. */
  public static List<Address> parseAll(String text) {
    List<Address> addresses =
        SEPARATOR
            .splitAsStream(text)
            .map(String::strip)
            .filter(part -> !part.isEmpty())
            .map(Address::parse)
            .toList();
    if (addresses.isEmpty()) {
      throw new WeirException("The broker address is empty. Give host:port, like localhost:9092.");
    }
    return addresses;
  }

  private static Address parse(String text) {
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      throw new WeirException(whyMalformed(text));
    }
    int port = Integer.parseInt(form.group(3));
    if (port < 1 || port > HIGHEST_PORT) {
      throw new WeirException("The port of '" + text + "' must be from 1 to " + HIGHEST_PORT + ".");
    }
    return new Address(form.group(1) != null ? form.group(1) : form.group(2), port);
  }

  private static String whyMalformed(String text) {
    if (text.contains("@")) {
      return "A broker address cannot hold a user name or password. Give host:port alone, and put"
          + " the credentials in sasl.jaas.config.";
    }
    if (text.contains("://")) {
      return "'" + text + "' is a URL. A broker address is host:port alone, like localhost:9092.";
    }
    if (text.matches("\\d+")) {
      return "The broker address '" + text + "' has no host. Write it like localhost:" + text + ".";
    }
    if (text.matches("[\\w.-]+")) {
      return "The broker address '" + text + "' has no port. Write it like " + text + ":9092.";
    }
    return "'" + text + "' is not a broker address. Give host:port, with commas between several.";
  }

  @Override
  public String toString() {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
