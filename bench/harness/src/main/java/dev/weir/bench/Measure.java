package dev.weir.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** One quantity, for Weir and for a peer. */
public record Measure(String unit, Better better, Figures weir, Figures theirs) {
  /** Which way is better. */
  public enum Better {
    HIGHER,
    LOWER
  }

  public static <T> Measure of(
      String unit, Better better, List<T> weir, List<T> theirs, ToDoubleFunction<T> value) {
    return new Measure(unit, better, Figures.of(weir, value), Figures.of(theirs, value));
  }

  /** Of the medians. Above 1 means that Weir is better. */
  public double ratio() {
    return better == Better.HIGHER
        ? weir.median() / theirs.median()
        : theirs.median() / weir.median();
  }
}
