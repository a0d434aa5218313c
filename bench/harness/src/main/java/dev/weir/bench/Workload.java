package dev.weir.bench;

/** One thing that {@code bench/run} measures. A new one is listed in {@link Main}. */
public interface Workload {
  /** Its name on the command line. */
  String name();

  /** Measures each case, checks its output, and gives {@link Bench#report} the comparisons. */
  void run(Bench bench) throws Exception;
}
