package dev.unskew.lane;

import dev.unskew.exec.HotLaneExec;
import dev.unskew.load.Region;
import dev.unskew.load.ShuffleInput;
import dev.unskew.spark.Plans;
import java.util.stream.IntStream;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/** Finds the sorts that a query asked for, as opposed to those that Spark added for an operator. */
final class UsersSorts {
  private UsersSorts() {}

  /** Whether the user sorted the rows beneath this operator, in its own stage. */
  static boolean inStage(SparkPlan operator) {
    return Region.operators(operator)
        .anyMatch(each ->
            IntStream.range(0, each.children().size())
                .anyMatch(child -> LaneBuilder.inputOf(each, child) instanceof SortExec));
  }

  /**
   * Whether the user sorted them before a shuffle that it reads. A cluster promises nothing of that
   * order, but one machine keeps it, and queries are written that way.
   */
  static boolean beforeShuffle(SparkPlan operator) {
    return Region.operators(operator)
        .filter(ShuffleInput::isRead)
        .anyMatch(UsersSorts::leadsToSort);
  }

  private static boolean leadsToSort(SparkPlan plan) {
    if (plan instanceof QueryStageExec stage) {
      return leadsToSort(stage.plan());
    } else if (plan instanceof ReusedExchangeExec reused) {
      return leadsToSort(reused.child());
    } else if (plan instanceof SortExec) {
      return true;
    }
    boolean passesRowsOn = plan.children().size() == 1 || plan instanceof HotLaneExec;
    return passesRowsOn
        && Plans.requiredOrder(plan, 0).isEmpty()
        && leadsToSort(plan.children().head());
  }
}
