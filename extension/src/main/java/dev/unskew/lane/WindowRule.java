package dev.unskew.lane;

import static dev.unskew.spark.Scala.list;

import dev.unskew.core.Declined;
import dev.unskew.core.Reason;
import dev.unskew.core.Rule;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Plans;
import dev.unskew.window.RangeRouting;
import dev.unskew.window.RangeWindowExec;
import dev.unskew.window.WindowFunctions;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExec;

/**
 * Cuts a window's hot keys into ranges of its order.
 *
 * <pre>
 * Window                    RangeWindow         sorts each range, seeded with the others' summaries
 *   Sort             =>       LaneExchange      by ranges, from a sample
 *     orders                    orders, in slices
 * </pre>
 *
 * A window over another with the same keys and order stays in the same ranges. One that only adds
 * up whole keys goes to the {@link TotalsRule}.
 */
final class WindowRule {
  private final LaneBuilder builder;
  private final Context context;

  WindowRule(LaneBuilder builder) {
    this.builder = builder;
    this.context = builder.context;
  }

  Lane apply(WindowExec window, Demand demand) {
    boolean hasUsersSort = UsersSorts.inStage(window) || followsArrivalOrder(window);
    SparkPlan child = LaneBuilder.inputOf(window, 0);
    boolean ridesOnOrder = !(window.child() instanceof SortExec) && !(child instanceof WindowExec);
    Lane input =
        builder.build(
            child, demand.rerunning(!demand.isWhole()).inOrder(ridesOnOrder && demand.isWhole()));
    if (hasUsersSort && (demand.reruns() || !demand.isWhole())) {
      throw new Declined(
          Reason.RELIES_ON_ORDER,
          "The window follows the order of a sort beneath it; put that order in its ORDER BY.");
    }
    if (demand.isWhole()) {
      return whole(window, input, demand, hasUsersSort);
    }
    context.use(Rule.WINDOW);
    context.repeatability.require(child, Plans.output(child));
    WindowFunctions functions = functionsOf(window, input);
    return functions
        .asAggregate(list(window.partitionSpec()))
        .filter(totals -> TotalsRule.suits(input))
        .map(totals -> new TotalsRule(context, totals).apply(input, functions.columns(), demand))
        .orElseGet(() -> inRanges(window, input, demand));
  }

  private WindowFunctions functionsOf(WindowExec window, Lane input) {
    return new WindowFunctions(
        (WindowExec) Plans.withChildren(window, input.plan()),
        context.settings.reorderFloatingPoint());
  }

  /** Spark itself plans a correlated subquery with ORDER BY and LIMIT this way. */
  private static boolean followsArrivalOrder(WindowExec window) {
    return window.orderSpec().isEmpty()
        && UsersSorts.beforeShuffle(window)
        && new WindowFunctions(window, true).needsSortedRows();
  }

  private static Lane whole(WindowExec window, Lane input, Demand demand, boolean hasUsersSort) {
    List<SortOrder> order = Plans.requiredOrder(window, 0);
    boolean isFaster = order.size() > 1 && !hasUsersSort && !Plans.isSorted(input.plan(), order);
    Lane sorted =
        demand.reruns() || isFaster ? Moves.sortTotally(input, order) : Moves.sort(input, order);
    SparkPlan plan = Plans.withChildren(window, sorted.plan());
    return sorted.then(plan, LaneBuilder.mostBytesAfter(plan, sorted));
  }

  /** The window's results, from a lane of its input that is the same whenever it is read. */
  Lane inRanges(WindowExec window, Lane input, Demand demand) {
    WindowFunctions functions = functionsOf(window, input);
    List<Expression> keys = list(window.partitionSpec());
    List<SortOrder> order = list(window.orderSpec());
    RangeRouting ranges = input.ranges();
    boolean fits =
        ranges != null
            && Exprs.same(ranges.keys(), keys)
            && (order.isEmpty() || Exprs.same(ranges.order(), order))
            && ranges.enforce(functions.budgets());
    // Tiny tables need some tasks to spare, or none would be left for ties.
    int factor = context.settings.force() ? 2 : 1;
    Lane ranged =
        fits
            ? input
            : builder.counted(
                Moves.range(
                    input, keys, order, demand.tasks().stream().map(n -> n * factor).toList()));
    RangeRouting routing = Objects.requireNonNull(ranged.ranges());
    if (!fits) {
      routing.enforce(functions.budgets());
    }
    boolean isSorted =
        ranged.tiesFixed() && Plans.isSorted(ranged.plan(), Plans.requiredOrder(window, 0));
    boolean fixesTies = demand.reruns() ? functions.needsSortedRows() : functions.tellsTiesApart();
    return new Lane(
        new RangeWindowExec(window, functions, routing, isSorted, fixesTies, ranged.plan()),
        ranged.homes(),
        Lane.UNKNOWN,
        null,
        routing,
        isSorted || fixesTies);
  }
}
