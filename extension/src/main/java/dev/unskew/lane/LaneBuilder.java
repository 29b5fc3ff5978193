package dev.unskew.lane;

import static dev.unskew.spark.Scala.list;

import dev.unskew.core.Declined;
import dev.unskew.core.Reason;
import dev.unskew.core.Rule;
import dev.unskew.exec.RowBytes;
import dev.unskew.load.Region;
import dev.unskew.load.ShuffleInput;
import dev.unskew.load.Span;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Plans;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Builds the lane for a region, one operator at a time. Demands go down the plan and lanes come up.
 * The cold partitions get a lane too, in which every home stays whole.
 */
public final class LaneBuilder {
  /** Each join with a second pass triples the plan beneath it. */
  private static final int MOST_OPERATORS = 2000;

  final Context context;
  final List<Span> homes;
  final boolean isCold;
  private final AggregateRule aggregates;
  private final int[] slices;
  private final Set<String> repeatedColumns = new HashSet<>();
  private final Set<ExprId> lightColumns = new HashSet<>();

  public LaneBuilder(Context context, List<Span> homes, boolean isCold) {
    this.context = context;
    this.homes = homes;
    this.isCold = isCold;
    this.slices = new int[homes.size()];
    this.aggregates = new AggregateRule(this);
  }

  /**
   * The lane for a whole region.
   *
   * @param tasks how many tasks each home should become
   * @param keepsOrder whether each task's rows must be in the order that {@code root} promises
   * @param rowId a column whose rows must share a task, as they would in Spark's plan
   */
  public Lane buildRegion(
      SparkPlan root, List<Integer> tasks, boolean keepsOrder, @Nullable Attribute rowId) {
    Demand demand = new Demand(tasks, false, keepsOrder);
    Lane lane = aggregates.settle(root, build(root, demand), demand);
    if (rowId != null && repeatedColumns.contains(rowId.name())) {
      // Rows without an id are not checked, and may be the hot ones.
      If spread =
          new If(
              new IsNull(rowId), new RowBytes(lane.output()), Exprs.nullOf(DataTypes.BinaryType));
      lane = Moves.hash(lane, List.of(rowId, spread), tasks);
    }
    return keepsOrder ? Moves.sort(lane, Plans.order(root)) : lane;
  }

  /** The lane with each home in one task again. */
  public static Lane gathered(Lane lane) {
    return Moves.gather(lane);
  }

  /** The most tasks that a home has had anywhere in the lane. */
  public int slices(int home) {
    return slices[home];
  }

  Lane build(SparkPlan operator, Demand demand) {
    List<Requests.Order> promised = context.requests.ordersAt(operator);
    Lane lane = dispatch(operator, demand.inOrder(demand.ordered() || !promised.isEmpty()));
    for (Requests.Order order : promised) {
      lane = sorted(lane, order.columns(), order.global(), demand);
    }
    if (Plans.nodes(lane.plan()).limit(MOST_OPERATORS).count() == MOST_OPERATORS) {
      throw new Declined(
          Reason.TOO_COMPLEX, "The lane would have over " + MOST_OPERATORS + " operators.");
    }
    return lane;
  }

  private Lane dispatch(SparkPlan operator, Demand demand) {
    if (ShuffleInput.isRead(operator)) {
      return new ReadRule(this).apply(operator, demand);
    } else if (operator instanceof ShuffledJoin) {
      return new JoinRule(this, operator, demand).apply();
    } else if (operator instanceof BaseAggregateExec) {
      return aggregates.apply(operator, demand);
    } else if (operator instanceof WindowExec window) {
      return new WindowRule(this).apply(window, demand);
    } else if (operator instanceof UnionExec) {
      return union(operator, demand);
    } else if (operator instanceof SortExec sort) {
      Lane input = build(sort.child(), demand.inOrder(false).rerunning(sort.global()));
      return sorted(input, list(sort.sortOrder()), sort.global(), demand);
    } else if (operator instanceof WindowGroupLimitExec) {
      // The first rows of each slice include the first rows of the key.
      Lane input = Moves.sortTotally(input(operator, 0, demand), Plans.requiredOrder(operator, 0));
      return input.then(Plans.withChildren(operator, input.plan()), input.mostBytes());
    }
    return Region.streamedChild(operator) < 0
        ? rowByRow(operator, demand)
        : broadcastJoin(operator, demand);
  }

  /** The lane for an operator's child, without the sort that Spark put there for the operator. */
  Lane input(SparkPlan operator, int child, Demand demand) {
    return build(inputOf(operator, child), demand);
  }

  static SparkPlan inputOf(SparkPlan operator, int child) {
    SparkPlan input = Plans.children(operator).get(child);
    return input instanceof SortExec sort
            && !sort.global()
            && Exprs.same(list(sort.sortOrder()), Plans.requiredOrder(operator, child))
        ? sort.child()
        : input;
  }

  private Lane sorted(Lane lane, List<SortOrder> order, boolean global, Demand demand) {
    boolean inRanges =
        lane.ranges() != null
            && lane.ranges().keys().isEmpty()
            && Plans.satisfies(lane.ranges().order(), order)
            && Plans.isSorted(lane.plan(), order);
    if (!global || lane.isWhole() || inRanges) {
      return Moves.sort(lane, order);
    }
    Lane ranged = Moves.range(lane, List.of(), order, demand.tasks());
    return new Lane(
        Moves.sortTotally(ranged, order).plan(),
        ranged.homes(),
        Lane.UNKNOWN,
        null,
        ranged.ranges(),
        false);
  }

  private Lane rowByRow(SparkPlan operator, Demand demand) {
    if (operator instanceof EvalPythonExec && demand.reruns()) {
      throw new Declined(
          Reason.REPEATS_PYTHON,
          "The lane would call a Python UDF more than once for a row; apply it earlier or later.");
    }
    Lane input = input(operator, 0, demand);
    SparkPlan plan = Plans.withChildren(operator, input.plan());
    if (operator instanceof ExpandExec) {
      return Lane.sliced(plan, input.homes(), Lane.UNKNOWN);
    }
    boolean keepsRows = operator instanceof ProjectExec || operator instanceof FilterExec;
    return input.then(plan, keepsRows ? mostBytesAfter(plan, input) : Lane.UNKNOWN);
  }

  /** A bound on the size of at most as many rows, unless a new column could be of any length. */
  static double mostBytesAfter(SparkPlan operator, Lane input) {
    List<Attribute> before = input.output();
    return mostBytesWith(
        Plans.output(operator).stream()
            .filter(column -> before.stream().noneMatch(column::semanticEquals))
            .toList(),
        input);
  }

  static double mostBytesWith(List<Attribute> added, Lane input) {
    return added.stream().allMatch(column -> UnsafeRow.isMutable(column.dataType()))
        ? input.mostBytes() * (1 + 3.0 * added.size() / (input.output().size() + 1))
        : Lane.UNKNOWN;
  }

  private Lane broadcastJoin(SparkPlan join, Demand demand) {
    int streamed = Region.streamedChild(join);
    Lane input = input(join, streamed, demand);
    if (!input.isWhole()) {
      context.use(Rule.BROADCAST_JOIN);
    }
    SparkPlan[] children = Plans.children(join).toArray(SparkPlan[]::new);
    children[streamed] = input.plan();
    if (!isCold && children[1 - streamed] instanceof BroadcastQueryStageExec stage) {
      children[1 - streamed] = new ReusedExchangeExec(stage.output(), (Exchange) stage.broadcast());
    }
    return input.then(Plans.withChildren(join, children), Lane.UNKNOWN);
  }

  private Lane union(SparkPlan union, Demand demand) {
    double[] total = context.loads.of(union).work;
    List<Lane> lanes =
        Plans.children(union).stream()
            .map(child -> build(child, share(demand, context.loads.of(child).work, total)))
            .toList();
    return lanes.stream().allMatch(Lane::isWhole)
        ? Moves.zip(lanes, Plans.output(union))
        : Moves.concat(lanes, Plans.output(union));
  }

  /** The demand for a part of some work. */
  Demand share(Demand demand, double[] part, double[] total) {
    if (context.settings.force()) {
      return demand;
    }
    return demand.withTasks(
        IntStream.range(0, homes.size())
            .mapToObj(home -> {
              double fraction = homes.get(home).sum(part) / Math.max(1, homes.get(home).sum(total));
              return (int) Math.max(1, Math.round(fraction * demand.tasks().get(home)));
            })
            .toList());
  }

  /** Notes how many tasks each home has in this lane. */
  Lane counted(Lane lane) {
    int[] tasks = new int[homes.size()];
    lane.homes().forEach(home -> slices[home] = Math.max(slices[home], ++tasks[home]));
    return lane;
  }

  /** Notes that a join gives each of these rows to several tasks. */
  void repeats(Lane side) {
    side.output().forEach(column -> repeatedColumns.add(column.name()));
    if (side.isWhole()) {
      side.output().forEach(column -> lightColumns.add(column.exprId()));
    }
  }

  /** Whether a column comes from a side that was repeated whole. */
  boolean isLight(Attribute column) {
    return lightColumns.contains(column.exprId());
  }
}
