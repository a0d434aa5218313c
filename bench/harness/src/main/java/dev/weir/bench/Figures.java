package dev.weir.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** One measure over all rounds. */
public record Figures(double median, double lowest, double highest) {
  public static <T> Figures of(List<T> rounds, ToDoubleFunction<T> measure) {
    double[] sorted = rounds.stream().mapToDouble(measure).sorted().toArray();
    int last = sorted.length - 1;
    return new Figures((sorted[last / 2] + sorted[(last + 1) / 2]) / 2, sorted[0], sorted[last]);
  }
}
