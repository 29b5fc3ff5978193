package dev.unskew.core;

import java.util.Locale;

/** A way of spreading a hot partition over many tasks. */
public enum Rule {
  SPLIT_JOIN("sliced one side of a join and repeated the other"),
  PRESERVED_JOIN("sliced a join and judged each preserved row once"),
  GRID_JOIN("sliced both sides of a join"),
  BROADCAST_JOIN("sliced a broadcast join's streamed side"),
  AGGREGATE("aggregated the slices and merged them"),
  HEAVY_AGGREGATE("reduced an aggregate's growing state in parallel"),
  WINDOW("evaluated a window in parts"),
  SPLIT_BLOCK("shared one map task's rows among several tasks");

  private final String action;

  Rule(String action) {
    this.action = action;
  }

  /** The name in decisions and in {@code spark.unskew.disabledRules}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** What a lane did by this rule, as a clause. */
  public String action() {
    return action;
  }
}
