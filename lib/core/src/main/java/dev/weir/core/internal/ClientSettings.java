package dev.weir.core.internal;

import dev.weir.core.WeirException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/**
 * Client properties from one source. Each result is a new map that may lack an address, so that
 * several can be laid over each other before they become a {@code Cluster}.
 */
public final class ClientSettings {
  private static final int LARGEST_FILE_BYTES = 1 << 20;
  private static final Map<String, String> PROPERTY_OF_VARIABLE =
      Map.of("WEIR_BOOTSTRAP_SERVER", "bootstrap.servers", "WEIR_REGISTRY", "schema.registry.url");

  private ClientSettings() {}

  /** Reads a properties file in UTF-8. Spaces after a value, which nobody can see, are dropped. */
  public static Map<String, String> read(Path file) {
    var parsed = new Properties();
    try {
      parsed.load(new StringReader(textOf(file)));
    } catch (IOException e) {
      throw FileErrors.cannotRead(file, e);
    } catch (IllegalArgumentException e) {
      throw new WeirException(
          file + " has a broken \\u escape. In a properties file, write a backslash as \\\\.", e);
    }
    var properties = new HashMap<String, String>();
    parsed
        .stringPropertyNames()
        .forEach(name -> properties.put(name, parsed.getProperty(name).strip()));
    return properties;
  }

  /** The properties that Weir's environment variables set. An empty variable counts as unset. */
  public static Map<String, String> fromEnvironment(Map<String, String> environment) {
    var properties = new HashMap<String, String>();
    PROPERTY_OF_VARIABLE.forEach(
        (variable, property) -> {
          String value = environment.getOrDefault(variable, "").strip();
          if (!value.isEmpty()) {
            properties.put(property, value);
          }
        });
    return properties;
  }

  private static String textOf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_FILE_BYTES + 1);
      if (bytes.length > LARGEST_FILE_BYTES) {
        throw new WeirException(
            "%s is larger than %s, so it is not a client properties file. Check the path."
                .formatted(file, Sizes.format(LARGEST_FILE_BYTES)));
      }
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }
  }
}
