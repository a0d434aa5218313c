package dev.weir.bench.console;

import static dev.weir.bench.Measure.Better.LOWER;

import dev.weir.bench.Comparison;
import dev.weir.bench.Measure;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One round of a {@link Tool}, and whether its output was right. */
public record Timing(Tool.Cost cost, boolean verified) {
  /** Also tells the person who waits. */
  public static Timing of(Tool tool, Tool.Cost cost, boolean verified) {
    String fault = verified ? "" : ", but its output is wrong";
    tool.bench()
        .progress(
            String.format(Locale.ROOT, "  %-20s %6.2f s%s", tool.name(), cost.seconds(), fault));
    return new Timing(cost, verified);
  }

  public static Comparison compareTime(
      String caseName, String peer, List<Timing> weir, List<Timing> theirs) {
    Measure time = Measure.of("seconds", LOWER, weir, theirs, run -> run.cost.seconds());
    return new Comparison(
        caseName, peer, time, List.of(memory(weir, theirs)), areVerified(weir, theirs));
  }

  public static Comparison compareMemory(
      String caseName, String peer, List<Timing> weir, List<Timing> theirs) {
    return new Comparison(
        caseName, peer, memory(weir, theirs), List.of(), areVerified(weir, theirs));
  }

  private static Measure memory(List<Timing> weir, List<Timing> theirs) {
    return Measure.of("peak MiB", LOWER, weir, theirs, run -> run.cost.peakBytes() / (1 << 20));
  }

  private static boolean areVerified(List<Timing> weir, List<Timing> theirs) {
    return Stream.concat(weir.stream(), theirs.stream()).allMatch(Timing::verified);
  }
}
