package dev.unskew.load;

import dev.unskew.spark.Plans;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/**
 * A region is a part of a stage in which every operator is known, and partition <i>p</i> of the
 * output depends only on partition <i>p</i> of each shuffle. Its partitions can thus be run by
 * different plans.
 */
public final class Region {
  private Region() {}

  /** Whether this operator and all beneath it make a region. */
  public static boolean covers(SparkPlan plan) {
    return ShuffleInput.isRead(plan)
        || (isKnown(plan)
            && Plans.expressions(plan).allMatch(Expression::deterministic)
            && partitionedChildren(plan).stream().allMatch(Region::covers));
  }

  private static boolean isKnown(SparkPlan plan) {
    if (plan instanceof GenerateExec generate) {
      // A user's generator may keep state, and emit more when its task ends.
      return generate.generator().getClass().getName().startsWith("org.apache.spark.sql.catalyst.")
          && !generate.generator().getClass().getName().contains("UserDefined");
    } else if (plan instanceof SortExec sort) {
      return !sort.global() || isUnpartitioned(sort);
    } else if (plan instanceof BroadcastNestedLoopJoinExec join) {
      boolean buildsLeft = join.buildSide() instanceof BuildLeft$;
      return join.joinType() instanceof InnerLike
          || (!(join.joinType() instanceof FullOuter$)
              && buildsLeft == join.joinType() instanceof RightOuter$);
    } else if (plan instanceof HashAggregateExec
        || plan instanceof ObjectHashAggregateExec
        || plan instanceof SortAggregateExec) {
      return !((BaseAggregateExec) plan).isStreaming();
    }
    return zipsChildren(plan)
        || plan instanceof ProjectExec
        || plan instanceof FilterExec
        || plan instanceof ExpandExec
        || plan instanceof EvalPythonExec
        || plan instanceof BroadcastHashJoinExec
        || plan instanceof SortMergeJoinExec
        || plan instanceof ShuffledHashJoinExec
        || plan instanceof WindowExec
        || plan instanceof WindowGroupLimitExec;
  }

  /** Whether the shuffles beneath have one partition each, and were not merely coalesced to one. */
  public static boolean isUnpartitioned(SparkPlan plan) {
    return Plans.nodes(plan)
        .allMatch(node ->
            !(node instanceof ShuffleQueryStageExec stage) || stage.shuffle().numPartitions() == 1);
  }

  /**
   * From 4.1, a union of children with one partitioning runs their partition <i>p</i> in one task.
   */
  public static boolean zipsChildren(SparkPlan plan) {
    return plan instanceof UnionExec && !(plan.outputPartitioning() instanceof UnknownPartitioning);
  }

  /** The child that a broadcast join streams, or -1 for any other operator. */
  public static int streamedChild(SparkPlan plan) {
    BuildSide side =
        plan instanceof BroadcastHashJoinExec hash
            ? hash.buildSide()
            : plan instanceof BroadcastNestedLoopJoinExec loop ? loop.buildSide() : null;
    return side == null ? -1 : side instanceof BuildLeft$ ? 1 : 0;
  }

  static List<SparkPlan> partitionedChildren(SparkPlan plan) {
    int streamed = streamedChild(plan);
    return streamed < 0 ? Plans.children(plan) : List.of(Plans.children(plan).get(streamed));
  }

  /** The region's operators from the top down, ending with its reads. */
  public static Stream<SparkPlan> operators(SparkPlan root) {
    return ShuffleInput.isRead(root)
        ? Stream.of(root)
        : Stream.concat(
            Stream.of(root), partitionedChildren(root).stream().flatMap(Region::operators));
  }
}
