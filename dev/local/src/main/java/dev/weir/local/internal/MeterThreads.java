package dev.weir.local.internal;

import org.apache.kafka.server.metrics.KafkaYammerMetrics;

/**
 * All brokers in a JVM share the threads that update Kafka's meters, and none of them stops those.
 * This does, after the last cluster. Kafka starts them again when it needs them.
 */
final class MeterThreads {
  private static int users;

  private MeterThreads() {}

  static synchronized void acquire() {
    users++;
  }

  static synchronized void release() {
    if (--users == 0) {
      KafkaYammerMetrics.defaultRegistry().shutdown();
    }
  }
}
