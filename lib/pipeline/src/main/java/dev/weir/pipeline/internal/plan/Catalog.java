package dev.weir.pipeline.internal.plan;

import java.util.Set;

/** The tables that a plan can read without declaring them: every topic of a cluster. */
public interface Catalog {
  Set<String> topics();

  /**
   * The topic with columns inferred from its records. A missing one is an error with near names.
   */
  Table table(String topic);
}
