package dev.weir.examples;

import dev.weir.core.Cluster;
import dev.weir.core.Group;
import dev.weir.core.Groups;
import dev.weir.core.Topics;
import dev.weir.local.LocalKafka;
import dev.weir.tools.Produce;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reading does not move a group. A commit does, and it names the next offset to read. */
public final class CommitByHand {
  private CommitByHand() {}

  public static void main(String[] args) {
    try (var kafka = LocalKafka.start()) {
      run(kafka.cluster(), System.out);
    }
  }

  static void run(Cluster cluster, PrintStream out) {
    try (var topics = Topics.on(cluster)) {
      topics.create(new NewTopic("invoices", 1, (short) 1));
    }
    Produce.to(cluster, "invoices").sendNumbered(4, "invoice");

    Map<String, Object> settings = cluster.clientProperties();
    settings.put("group.id", "billing");
    settings.put("auto.offset.reset", "earliest");
    settings.put("enable.auto.commit", false);
    settings.put("max.poll.records", 2);
    var text = new StringDeserializer();
    try (var consumer = new KafkaConsumer<>(settings, text, text);
        var groups = Groups.on(cluster)) {
      consumer.subscribe(List.of("invoices"));
      for (int read = 0; read < 4; ) {
        ConsumerRecords<String, String> batch = consumer.poll(Duration.ofSeconds(1));
        if (!batch.isEmpty()) {
          batch.forEach(record -> out.println("Handled " + record.value()));
          read += batch.count();

          out.println("Before the commit: " + progress(groups));
          consumer.commitSync(batch.nextOffsets());
          out.println("After the commit: " + progress(groups));
        }
      }
    }
  }

  private static String progress(Groups groups) {
    Group.Partition partition = groups.describe("billing").partitions().get(0);
    return partition.offset().isEmpty()
        ? "no offset"
        : "offset %s, lag %s"
            .formatted(partition.offset().getAsLong(), partition.lag().orElseThrow());
  }
}
