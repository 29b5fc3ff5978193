package dev.unskew.plan;

import dev.unskew.core.Declined;
import dev.unskew.core.Reason;
import dev.unskew.lane.Requests;
import dev.unskew.load.Region;
import dev.unskew.spark.Plans;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Nondeterministic;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.v2.MergeRowsExec;
import org.jspecify.annotations.Nullable;

/**
 * What the operators above a plan, in its stage, rely on.
 *
 * @param veto why nothing beneath may change at all
 * @param wholeKeys why each partition must stay in the task that Spark gave it
 * @param order whether each task's rows must stay in their order
 * @param rowId a column whose rows must share a task
 * @param audience who gets the rows task by task, and could trust a repartition without saying so
 * @param parent the name of the operator just above
 */
record Needs(
    @Nullable Declined veto,
    @Nullable Declined wholeKeys,
    boolean order,
    @Nullable Attribute rowId,
    Audience audience,
    boolean writesFiles,
    String parent) {

  /** Who can see which rows share a task. */
  enum Audience {
    /** The rows go straight into an exchange. */
    NOBODY,
    /** The rows are the query's result. */
    CALLER,
    /** The rows go to code that Unskew does not know: the user's, or a writer's. */
    UNKNOWN_CODE
  }

  static Needs of(Audience audience, boolean writesFiles) {
    return new Needs(null, null, false, null, audience, writesFiles, "Result");
  }

  /** What one child of {@code operator} must give, if these are the needs above the operator. */
  Needs beneath(SparkPlan operator, int child, Requests requests) {
    boolean promisesOrder =
        !requests.ordersAt(operator).isEmpty() && !(operator instanceof SortExec);
    boolean isTransparent =
        operator instanceof UnionExec || operator instanceof TakeOrderedAndProjectExec;
    return new Needs(
        veto != null ? veto : veto(operator),
        wholeKeys(operator, child, requests, promisesOrder),
        (order && !(operator instanceof SortExec))
            || promisesOrder
            || !Plans.requiredOrder(operator, child).isEmpty(),
        operator instanceof MergeRowsExec merge && merge.checkCardinality() ? rowId(merge) : rowId,
        isTransparent ? audience : Audience.UNKNOWN_CODE,
        writesFiles || operator instanceof WriteFilesExec,
        operator instanceof SortExec sort && !sort.global() ? parent : operator.nodeName());
  }

  private static @Nullable Declined veto(SparkPlan operator) {
    if (operator instanceof LimitExec) {
      return new Declined(Reason.LIMIT, "The limit above may stop before the hot partition.");
    } else if (operator instanceof CoalesceExec) {
      return new Declined(
          Reason.UNSUPPORTED_OPERATOR, "coalesce() would run the slices one after another.");
    }
    // Another library's are counters and the like, which do not care where a row is.
    boolean followsLayout =
        operator instanceof SampleExec
            || Plans.expressions(operator)
                .anyMatch(part ->
                    part instanceof Nondeterministic
                        && part.getClass().getName().startsWith("org.apache.spark.sql.catalyst."));
    return followsLayout
        ? new Declined(
            Reason.NONDETERMINISTIC,
            "A random value, a sample or a generated id above depends on which task a row is in;"
                + " compute it before the shuffle.")
        : null;
  }

  private @Nullable Declined wholeKeys(
      SparkPlan operator, int child, Requests requests, boolean promisesOrder) {
    if (!(operator.requiredChildDistribution().apply(child) instanceof UnspecifiedDistribution$)) {
      return new Declined(
          Reason.UNSUPPORTED_OPERATOR, operator.nodeName() + " needs each key in one task.");
    } else if (Region.zipsChildren(operator)
        || (promisesOrder && Region.isUnpartitioned(operator))
        || (requests.isKnown()
            && requests.partitioningAt(operator)
            && audience != Audience.NOBODY)) {
      return promisedPartitioning();
    }
    return wholeKeys;
  }

  static Declined promisedPartitioning() {
    return new Declined(
        Reason.RELIES_ON_PARTITIONING,
        "What follows may rely on each key being in one task; use the REBALANCE hint in place of a"
            + " repartition if it does not.");
  }

  /** MERGE finds a target row that matched twice only if both matches are in one task. */
  private static Attribute rowId(MergeRowsExec merge) {
    return Plans.output(merge.child()).stream()
        .filter(column -> column.name().equalsIgnoreCase("__row_id"))
        .findFirst()
        .orElseThrow();
  }
}
