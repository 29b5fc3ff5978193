package dev.unskew.lane;

import dev.unskew.aggregate.Aggregation;
import dev.unskew.aggregate.GrowingState;
import dev.unskew.aggregate.Merging;
import dev.unskew.aggregate.WideSum;
import dev.unskew.core.Declined;
import dev.unskew.core.Reason;
import dev.unskew.core.Rule;
import dev.unskew.load.Region;
import dev.unskew.load.ShuffleInput;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Plans;
import dev.unskew.spark.Types;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.execution.window.WindowExec;

/**
 * Aggregates each slice, and merges the slices' buffers through a small shuffle.
 *
 * <pre>
 * Aggregate(final)            Aggregate(final)
 *   Aggregate(partial)   =>     LaneExchange
 *     Join                        Aggregate(partial)
 *                                   Join, in slices
 * </pre>
 *
 * Spark plans an aggregate as a chain of such steps, up to four with DISTINCT. Each step that needs
 * whole groups gets a shuffle, and one that Spark has fused with the step beneath is parted again.
 */
final class AggregateRule {
  private final LaneBuilder builder;
  private final Context context;

  /** Spark's partial steps whose buffers have become {@link WideSum}s, and what runs for them. */
  private final IdentityHashMap<SparkPlan, Aggregation> widened = new IdentityHashMap<>();

  AggregateRule(LaneBuilder builder) {
    this.builder = builder;
    this.context = builder.context;
  }

  /** Whether the rows are merged from buffers of a fixed size, which no hot key can make many. */
  static boolean isSettled(SparkPlan operator, Context context) {
    if (operator instanceof ProjectExec || operator instanceof FilterExec) {
      return isSettled(operator.children().head(), context);
    }
    if (!(operator instanceof BaseAggregateExec aggregate)) {
      return false;
    }
    SparkPlan child = LaneBuilder.inputOf(operator, 0);
    return ShuffleInput.isRead(child)
        && aggregate.requiredChildDistributionExpressions().isDefined()
        && context.loads.input(child).isAggregated()
        && !isHeavy(Aggregation.of(aggregate));
  }

  private static boolean isHeavy(Aggregation step) {
    return !step.isPartial() && step.functions().stream().anyMatch(GrowingState::grows);
  }

  Lane apply(SparkPlan operator, Demand demand) {
    BaseAggregateExec aggregate = (BaseAggregateExec) operator;
    Aggregation step = Aggregation.of(aggregate);
    SparkPlan child = LaneBuilder.inputOf(operator, 0);
    boolean followsOrder = step.functions().stream().anyMatch(Merging::followsOrder);
    boolean scans =
        !step.canHash()
            || (operator instanceof SortAggregateExec && (demand.ordered() || followsOrder));
    Lane input =
        builder.build(
            child, (isSettled(operator, context) ? demand.whole() : demand).inOrder(scans));
    if (followsOrder && (demand.reruns() || !input.isWhole()) && leavesOrder(operator)) {
      throw new Declined(
          Reason.RELIES_ON_ORDER,
          "The aggregate follows the row order left by a sort or a window; use min_by, max_by or"
              + " sort_array instead.");
    }
    if (!input.isWhole() || widened.containsKey(child)) {
      step = widen(operator, step, child);
    }
    if (aggregate.requiredChildDistributionExpressions().isEmpty() || input.clusters(step.keys())) {
      if (!input.isWhole()) {
        context.use(Rule.AGGREGATE);
      }
      return run(step, input, scans, demand.reruns());
    }
    if (step.isComplete() || (step.calls().isEmpty() && !(child instanceof BaseAggregateExec))) {
      input = run(step.firstHalf(), input, scans, false);
      step = step.secondHalf();
    }
    return isHeavy(step)
        ? new HeavyAggregateRule(builder, step, demand).apply(input, child)
        : merge(step, input, demand);
  }

  private static boolean leavesOrder(SparkPlan operator) {
    return UsersSorts.inStage(operator)
        || UsersSorts.beforeShuffle(operator)
        || Region.operators(operator)
            .anyMatch(each -> each instanceof WindowExec window && window.orderSpec().nonEmpty());
  }

  /** Protects the sums that start here, and those whose buffers arrive protected. */
  private Aggregation widen(SparkPlan operator, Aggregation step, SparkPlan child) {
    boolean buffersAreWide = widened.containsKey(child);
    Aggregation wide =
        step.withFunctions(call ->
            buffersAreWide || !Aggregation.merges(call)
                ? WideSum.protect(call.aggregateFunction(), false)
                : call.aggregateFunction());
    if (wide.isPartial() && wide.functions().stream().anyMatch(WideSum.class::isInstance)) {
      widened.put(operator, wide);
    }
    return wide;
  }

  private Lane merge(Aggregation step, Lane buffers, Demand demand) {
    context.use(Rule.AGGREGATE);
    return run(step, shuffled(step, buffers, demand, builder), false, demand.reruns());
  }

  /**
   * Brings each group's buffers together. Grouped by just the shuffle's keys, and by columns of a
   * side that was light enough to repeat, a home has no more groups than a cold partition has rows.
   */
  static Lane shuffled(Aggregation step, Lane buffers, Demand demand, LaneBuilder builder) {
    if (step.keys().size() <= builder.context.keyCount
        || step.keys().stream()
            .allMatch(key -> builder.isLight(key) || builder.context.isKey(key))) {
      return Moves.gather(buffers);
    }
    boolean makesFiles = builder.context.writesFiles && !step.isPartial();
    return Moves.hash(buffers, step.keys(), makesFiles ? demand.fewer() : demand.tasks());
  }

  /** Runs one step in each task. */
  static Lane run(Aggregation step, Lane input, boolean scans, boolean reruns) {
    boolean varies =
        !Types.hashable(step.keys()) || !step.functions().stream().allMatch(Merging::ignoresOrder);
    SparkPlan plan;
    if (reruns && varies) {
      plan = step.scanning(Moves.sortTotally(input, step.keyOrder()).plan());
    } else if (scans || !step.canHash()) {
      plan = step.scanning(Moves.sort(input, step.keyOrder()).plan());
    } else {
      plan = step.hashing(input.plan());
    }
    return input.reordered(plan, LaneBuilder.mostBytesAfter(plan, input), false);
  }

  /**
   * A region may end in a partial step, whose buffers the next stage merges. Wide buffers are then
   * merged here first, so that each sum is narrowed only once it holds all of its home's rows.
   */
  Lane settle(SparkPlan root, Lane lane, Demand demand) {
    Aggregation wide = widened.get(root);
    if (wide == null) {
      return lane;
    }
    Lane moved =
        wide.keys().isEmpty() ? Moves.gather(lane) : Moves.hash(lane, wide.keys(), demand.fewer());
    Lane merged = run(wide.secondHalf(), moved, false, false);
    List<List<Attribute>> buffers = wide.buffersIn(merged.output());
    List<Expression> values = new ArrayList<>(wide.keys());
    for (int i = 0; i < buffers.size(); i++) {
      values.addAll(
          wide.functions().get(i) instanceof WideSum sum
              ? sum.narrow(buffers.get(i))
              : buffers.get(i));
    }
    List<NamedExpression> narrow = new ArrayList<>();
    for (Attribute column : Plans.output(root)) {
      Expression value = values.get(narrow.size());
      narrow.add(value.semanticEquals(column) ? column : Exprs.aliasAs(value, column));
    }
    return Moves.project(merged, narrow);
  }
}
