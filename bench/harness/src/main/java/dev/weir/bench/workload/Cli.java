package dev.weir.bench.workload;

import dev.weir.bench.Bench;
import dev.weir.bench.Broker;
import dev.weir.bench.Workload;
import dev.weir.bench.bids.Bids;
import dev.weir.bench.console.Fingerprint;
import dev.weir.bench.console.LaggingGroup;
import dev.weir.bench.console.Lines;
import dev.weir.bench.console.Timing;
import dev.weir.bench.console.Tool;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;

/** The weir command beside Kafka's own tools, by the time that a person waits. */
public final class Cli implements Workload {
  private static final long LINES = 1_000_000;
  private static final long LINES_OF_LONG_FILE = 5_000_000;
  private static final String TUNED = Tool.KAFKA + "-tuned";
  private static final String TENTH = "weir-on-a-tenth";

  @Override
  public String name() {
    return "cli";
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.progress("Building weir if need be, and loading the lines");
    Tool.weir(bench).with("topics", "list").run(null);
    Lines lines = Lines.load(bench, bench.scaled(LINES));
    Tool producer = Tool.weir(bench).with("produce");
    Tool consumer = Tool.weir(bench).with("consume");

    compareProducers(bench, producer, lines);
    compareConsumers(bench, consumer, lines);
    compareDescriptions(bench, LaggingGroup.on(bench.broker().cluster(), lines.topic()));
    compareMemory(bench, producer, consumer);
  }

  private static void compareProducers(Bench bench, Tool weir, Lines lines) throws Exception {
    Tool kafka =
        withProperties(
            Tool.kafka(bench, "ConsoleProducer", 512), "acks=all", "enable.idempotence=true");
    Tool tuned = withProperties(kafka.named(TUNED), "batch.size=524288", "send.buffer.bytes=-1");
    List<List<Timing>> runs =
        bench.interleave(
            List.of(producing(weir, lines), producing(kafka, lines), producing(tuned, lines)));
    bench.report(Timing.compareTime("produce", Tool.KAFKA, runs.get(0), runs.get(1)));
    bench.report(Timing.compareTime("produce-tuned", TUNED, runs.get(0), runs.get(2)));
  }

  private static void compareConsumers(Bench bench, Tool weir, Lines lines) throws Exception {
    Tool kafka =
        Tool.kafka(bench, "consumer.ConsoleConsumer", 512)
            .with("--isolation-level", "read_committed");
    List<List<Timing>> runs =
        bench.interleave(List.of(consuming(weir, lines), consuming(kafka, lines)));
    bench.report(Timing.compareTime("consume", Tool.KAFKA, runs.get(0), runs.get(1)));
  }

  private static void compareDescriptions(Bench bench, LaggingGroup group) throws Exception {
    Tool weir = Tool.weir(bench).with("groups", "describe", group.name());
    Tool kafka =
        Tool.kafka(bench, "consumer.group.ConsumerGroupCommand", 256)
            .with("--describe", "--group", group.name());
    List<List<Timing>> runs =
        bench.interleave(List.of(describing(weir, group), describing(kafka, group)));
    bench.report(Timing.compareTime("groups-describe", Tool.KAFKA, runs.get(0), runs.get(1)));
  }

  private static void compareMemory(Bench bench, Tool producer, Tool consumer) throws Exception {
    bench.progress("Loading the lines for the memory cases");
    Lines whole = Lines.load(bench, bench.scaled(LINES_OF_LONG_FILE));
    Lines tenth = Lines.load(bench, bench.scaled(LINES_OF_LONG_FILE / 10));
    List<List<Timing>> runs =
        bench.interleave(
            List.of(
                producing(producer, whole),
                producing(producer.named(TENTH), tenth),
                consuming(consumer, whole),
                consuming(consumer.named(TENTH), tenth)));
    bench.report(Timing.compareMemory("produce-memory", TENTH, runs.get(0), runs.get(1)));
    bench.report(Timing.compareMemory("consume-memory", TENTH, runs.get(2), runs.get(3)));
  }

  /** Weir accepts the flags of Kafka's console tools, so both get the same ones. */
  private static Callable<Timing> producing(Tool tool, Lines lines) {
    return () -> {
      Broker broker = tool.bench().broker();
      String topic = broker.newTopic("produced", Bids.PARTITIONS);
      Tool.Cost cost = tool.with("--topic", topic).run(lines.file());
      Fingerprint stored = Fingerprint.ofTopic(broker.cluster(), topic);
      broker.deleteTopic(topic);
      return Timing.of(tool, cost, stored.equals(lines.fingerprint()));
    };
  }

  private static Callable<Timing> consuming(Tool tool, Lines lines) {
    String count = String.valueOf(lines.fingerprint().lines());
    Tool complete =
        tool.with("--topic", lines.topic(), "--from-beginning", "--max-messages", count);
    return () -> {
      Tool.Cost cost = complete.run(null);
      return Timing.of(tool, cost, Fingerprint.ofFile(tool.output()).equals(lines.fingerprint()));
    };
  }

  private static Callable<Timing> describing(Tool tool, LaggingGroup group) {
    return () -> {
      Tool.Cost cost = tool.run(null);
      return Timing.of(tool, cost, group.isDescribedBy(Files.readString(tool.output())));
    };
  }

  private static Tool withProperties(Tool tool, String... properties) {
    Tool result = tool;
    for (String property : properties) {
      result = result.with("--command-property", property);
    }
    return result;
  }
}
