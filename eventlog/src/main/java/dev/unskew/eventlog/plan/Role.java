package dev.unskew.eventlog.plan;

import java.util.List;

/**
 * What an operator does with partitions, judged by the parts of its name that Spark's versions and
 * vendors share. The first role that matches wins.
 */
public enum Role {
  /** Structure that holds no work of its own. */
  WRAPPER(
      "WholeStageCodegen",
      "InputAdapter",
      "QueryStage",
      "AdaptiveSparkPlan",
      "ReusedExchange",
      "ColumnarToRow",
      "KeySample",
      "SkewKept"),
  /** Below it, a plan runs in jobs of its own. */
  BROADCAST("BroadcastExchange", "Subquery"),
  SHUFFLE_READ("AQEShuffleRead", "CustomShuffleReader"),
  SHUFFLE("Exchange"),
  /** Part of the plan that Unskew made for hot partitions. */
  LANE("HotLane", "LaneRead"),
  SHUFFLE_JOIN("SortMergeJoin", "SortMergeOuterJoin", "ShuffledHashJoin", "SymmetricHashJoin"),
  BROADCAST_JOIN("BroadcastHashJoin"),
  NESTED_LOOP_JOIN("NestedLoopJoin", "CartesianProduct"),
  /** Looks like a window, but only trims the rows that go into one. */
  GROUP_LIMIT("WindowGroupLimit"),
  WINDOW("Window"),
  /** Hands each key's rows to the user's code, or to a state store. */
  GROUPED("MapGroups", "CoGroup", "AggregateInPandas", "AggregatePython", "WithState", "Dedup"),
  AGGREGATE("Aggregate"),
  WRITE("Write", "Insert", "AppendData", "Overwrite", "ReplaceData", "AsSelect", "SaveInto"),
  SORT("Sort"),
  GENERATE("Generate"),
  SCAN("Scan", "Range"),
  OTHER;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> nameParts;

  Role(String... nameParts) {
    this.nameParts = List.of(nameParts);
  }

  /** {@code kind} is an operator's name without any table's name after it. */
  static Role of(String kind) {
    for (Role role : values()) {
      for (String part : role.nameParts) {
        if (kind.contains(part)) {
          return role;
        }
      }
    }
    return OTHER;
  }

  public boolean isJoin() {
    return this == SHUFFLE_JOIN || this == BROADCAST_JOIN || this == NESTED_LOOP_JOIN;
  }
}
