package dev.weir.tools;

import dev.weir.core.Reset;
import dev.weir.core.ResetPlan;
import dev.weir.tools.internal.read.OffsetRows;
import java.nio.file.Path;

/**
 * The CSV of offsets that Kafka's group tools export and read: {@code topic,partition,offset} with
 * no header, or with the group in front. Any thread may call it.
 */
public final class OffsetsFile {
  private OffsetsFile() {}

  /** Reads the offsets for a group. The rows of other groups are left out. */
  public static Reset.Offsets read(Path file, String group) {
    return new Reset.Offsets(OffsetRows.read(file, group));
  }

  /** A line for each of the plan's new offsets. A topic's name never needs quotes. */
  public static String format(ResetPlan plan) {
    var csv = new StringBuilder();
    for (ResetPlan.Move move : plan.moves()) {
      String partition = move.partition().topic() + "," + move.partition().partition();
      move.newOffset().ifPresent(offset -> csv.append(partition + "," + offset + "\n"));
    }
    return csv.toString();
  }
}
