package dev.unskew.load;

import static dev.unskew.spark.Scala.list;

import dev.unskew.aggregate.Aggregation;
import dev.unskew.aggregate.GrowingState;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Scala;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.LeftExistence;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.execution.python.EvalPythonExec;
import org.apache.spark.sql.execution.window.WindowExec;

/** The cost model: estimates the {@link Load} of each operator in a region. */
public final class Loads {
  public static final double READ_ROW = 70;
  public static final double READ_BYTE = 0.8;
  private static final double PLAIN_ROW = 10;
  private static final double OUTPUT_ROW = 30;
  private static final double PYTHON_ROW = 1000;
  private static final double RADIX_SORT_ROW = 50;
  private static final double COMPARING_SORT_ROW = 250;
  private static final double ONE_KEY_SORT_ROW = 1300;
  private static final double JOIN_ROW = 40;
  private static final double PAIR = 10;
  private static final double NUMERIC_TERM = 1;
  private static final double OTHER_TERM = 150;
  private static final double PAIRS_PASSING_A_CONDITION = 0.25;
  private static final double WINDOW_ROW = 200;
  private static final double AGGREGATE_ROW = 50;
  private static final double GROWING_ROW = 400;
  private static final double GROWING_BYTE = 40;
  private static final double EMPTY_BUFFER_BYTES = 56;

  private final int partitions;
  private final IdentityHashMap<SparkPlan, ShuffleInput> inputs = new IdentityHashMap<>();
  private final IdentityHashMap<SparkPlan, Load> loads = new IdentityHashMap<>();

  public Loads(List<ShuffleInput> inputs) {
    this.partitions = inputs.get(0).partitions();
    inputs.forEach(input -> this.inputs.put(input.read(), input));
  }

  public List<ShuffleInput> inputs() {
    return List.copyOf(inputs.values());
  }

  public ShuffleInput input(SparkPlan read) {
    return Objects.requireNonNull(inputs.get(read));
  }

  /** The load of a region's top operator, with the work of passing its rows on. */
  public Load ofRegion(SparkPlan root) {
    Load load = new Load(partitions).plus(of(root));
    load.charge(OUTPUT_ROW, 0);
    return load;
  }

  public Load of(SparkPlan plan) {
    Load load = loads.get(plan);
    if (load == null) {
      load = estimate(plan);
      loads.put(plan, load);
    }
    return load;
  }

  private Load estimate(SparkPlan plan) {
    if (inputs.containsKey(plan)) {
      return read(input(plan));
    }
    Load load = new Load(partitions);
    Region.partitionedChildren(plan).forEach(child -> load.plus(of(child)));
    if (plan instanceof ShuffledJoin join) {
      join(load, join, of(join.left()), of(join.right()));
    } else if (plan instanceof SortExec sort) {
      sort(load, sort.sortOrder().size());
    } else if (plan instanceof BaseAggregateExec aggregate) {
      aggregate(load, aggregate);
    } else {
      load.charge(
          plan instanceof WindowExec
              ? WINDOW_ROW
              : plan instanceof EvalPythonExec ? PYTHON_ROW : PLAIN_ROW,
          0);
    }
    return load;
  }

  private Load read(ShuffleInput input) {
    Load load = new Load(partitions);
    System.arraycopy(input.rows(), 0, load.rows, 0, partitions);
    System.arraycopy(input.bytes(), 0, load.bytes, 0, partitions);
    System.arraycopy(input.nullRows(), 0, load.nullRows, 0, partitions);
    load.keyRows.putAll(input.keyRows());
    load.charge(READ_ROW, READ_BYTE);
    return load;
  }

  private static void sort(Load load, int columns) {
    load.charge(columns == 1 ? RADIX_SORT_ROW : COMPARING_SORT_ROW, READ_BYTE / 2);
    if (columns > 1) {
      double[] frequent = load.frequentRows();
      Arrays.setAll(
          load.sparksExtraWork, p -> load.sparksExtraWork[p] + frequent[p] * ONE_KEY_SORT_ROW);
    }
  }

  private static void join(Load load, ShuffledJoin join, Load left, Load right) {
    boolean filtersLeft = LeftExistence.unapply(join.joinType()).isDefined();
    boolean tests = join.condition().isDefined();
    double perPair = tests ? PAIR + workOf(join.condition().get()) : filtersLeft ? 0 : PAIR;
    load.charge(JOIN_ROW, 0);
    for (int p = 0; p < load.rows.length; p++) {
      load.setRows(p, filtersLeft ? left.rows[p] : Math.max(left.rows[p], right.rows[p]));
    }
    load.keyRows.clear();
    if (!filtersLeft) {
      load.keyRows.putAll(right.keyRows);
    }
    left.keyRows.forEach((key, leftRows) -> {
      double rightRows = right.keyRows.getOrDefault(key, 0d);
      double pairs = Math.max(0, leftRows * rightRows - Math.max(leftRows, rightRows));
      int p = load.partitionOf(key);
      load.work[p] += pairs * perPair;
      load.pairWork[p] += pairs * perPair;
      load.keyRows.put(key, filtersLeft ? leftRows : Math.max(leftRows, rightRows) + pairs);
      if (!filtersLeft) {
        load.setRows(p, load.rows[p] + pairs * (tests ? PAIRS_PASSING_A_CONDITION : 1));
      }
    });
  }

  /** Generated code does arithmetic in registers, and calls a method for anything else. */
  private static double workOf(Expression condition) {
    return Exprs.parts(condition)
        .mapToDouble(term -> isArithmetic(term) ? NUMERIC_TERM : OTHER_TERM)
        .sum();
  }

  private static boolean isArithmetic(Expression term) {
    return !(term instanceof UserDefinedExpression)
        && Scala.<Expression>list(term.children()).stream()
            .allMatch(input -> UnsafeRow.isFixedLength(input.dataType()));
  }

  private static void aggregate(Load load, BaseAggregateExec aggregate) {
    List<AggregateExpression> calls = list(aggregate.aggregateExpressions());
    boolean grows = calls.stream().anyMatch(call -> GrowingState.grows(call.aggregateFunction()));
    boolean merges = calls.stream().anyMatch(Aggregation::merges);
    load.charge(grows && !merges ? GROWING_ROW : AGGREGATE_ROW, 0);
    if (grows && merges) {
      load.charge(GROWING_ROW, 0);
      for (int p = 0; p < load.rows.length; p++) {
        load.work[p] +=
            GROWING_BYTE * Math.max(0, load.bytes[p] - EMPTY_BUFFER_BYTES * load.rows[p]);
      }
    }
    boolean keepsState = grows && aggregate.requiredChildDistributionExpressions().isEmpty();
    double[] frequent = load.frequentRows();
    for (int p = 0; p < frequent.length && !keepsState; p++) {
      boolean global = aggregate.groupingExpressions().isEmpty();
      load.setRows(p, global ? 1 : Math.max(1, load.rows[p] - frequent[p]));
    }
    load.keyRows.clear();
    Arrays.fill(load.nullRows, 0);
  }
}
