package dev.weir.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Cluster;
import dev.weir.core.Topics;
import dev.weir.core.WeirException;
import dev.weir.local.LocalKafka;
import dev.weir.tools.Consume;
import dev.weir.tools.Produce;
import java.io.IOException;
import java.io.PrintStream;
import org.apache.kafka.clients.admin.NewTopic;

/** What was handled after the last commit is handled again after a crash, and nothing is lost. */
public final class CrashBeforeCommit {
  private CrashBeforeCommit() {}

  public static void main(String[] args) {
    try (var kafka = LocalKafka.start()) {
      run(kafka.cluster(), System.out);
    }
  }

  static void run(Cluster cluster, PrintStream out) {
    try (var topics = Topics.on(cluster)) {
      topics.create(new NewTopic("payments", 1, (short) 1));
    }
    Produce.to(cluster, "payments").sendNumbered(6, "payment");

    try {
      member(cluster)
          .into(
              record -> {
                out.println("First run: " + new String(record.value(), UTF_8));
                if (record.offset() == 4) {
                  throw new IOException("the power is off");
                }
              });
    } catch (WeirException e) {
      out.println("Crashed, with payments 4 and 5 handled but not committed.");
    }
    member(cluster).into(record -> out.println("Second run: " + new String(record.value(), UTF_8)));
  }

  private static Consume member(Cluster cluster) {
    return Consume.from(cluster, "payments").group("ledger").commitEvery(3).untilEnd();
  }
}
