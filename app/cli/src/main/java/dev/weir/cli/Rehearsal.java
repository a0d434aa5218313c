package dev.weir.cli;

import dev.weir.local.LocalKafka;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the everyday commands on a temporary broker, so that the launcher learns which classes to
 * put in its class-data archive. It exits with 1 if one of them fails.
 */
public final class Rehearsal {
  private final String address;
  private boolean failed;

  private Rehearsal(String address) {
    this.address = address;
  }

  /** The argument is the folder of the examples. */
  public static void main(String[] args) {
    boolean failed;
    Main.configureLog(List.of());
    try (LocalKafka kafka = LocalKafka.start()) {
      var rehearsal = new Rehearsal(kafka.cluster().bootstrapServers());
      rehearsal.play(Path.of(args[0]));
      failed = rehearsal.failed;
    }
    System.exit(failed ? 1 : 0);
  }

  private void play(Path examples) {
    String orders = examples.resolve("orders.jsonl").toString();
    run("sql --load", "orders=" + orders, "-f", examples.resolve("revenue.sql").toString());
    run("produce orders --format lines", orders);
    run("produce orders --key id --json", orders);
    run("topics list");
    run("topics describe orders");
    run("consume orders --until-end --json");
    run("consume orders --group kitchen --max 1");
    run("groups list");
    run("groups describe kitchen");
  }

  private void run(String words, String... more) {
    var args = new ArrayList<>(List.of(words.split(" ", -1)));
    args.addAll(List.of(more));
    args.addAll(List.of("-b", address));
    failed |= Main.run(args.toArray(String[]::new)) != 0;
  }
}
