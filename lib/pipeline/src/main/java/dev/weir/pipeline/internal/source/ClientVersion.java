package dev.weir.pipeline.internal.source;

import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import org.apache.kafka.clients.consumer.Consumer;
import org.slf4j.LoggerFactory;

/** Kafka's internal classes move between releases, so the batch source runs on one release only. */
final class ClientVersion {
  static final String BUILT_WITH = "4.4.0";

  private static final String UNKNOWN = "of an unknown version";
  private static final boolean MATCHES = check(onClassPath());

  private ClientVersion() {}

  /** Logs one line, the first time, if not. */
  static boolean allowsBatchSource() {
    return MATCHES;
  }

  private static boolean check(String found) {
    boolean matches = found.equals(BUILT_WITH);
    if (!matches) {
      LoggerFactory.getLogger(RecordSource.class)
          .warn(
              "Reading through KafkaConsumer, which costs more per record: this application has"
                  + " kafka-clients {}, and Weir's batch source needs {}.",
              found,
              BUILT_WITH);
    }
    return matches;
  }

  /** Reads the jar's own note, because the class that reports it is one of those that move. */
  private static String onClassPath() {
    try (InputStream in = Consumer.class.getResourceAsStream("/kafka/kafka-version.properties")) {
      var properties = new Properties();
      if (in != null) {
        properties.load(in);
      }
      return properties.getProperty("version", UNKNOWN).strip();
    } catch (IOException e) {
      return UNKNOWN;
    }
  }
}
