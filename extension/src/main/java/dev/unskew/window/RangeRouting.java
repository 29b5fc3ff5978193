package dev.unskew.window;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.exec.HashRouting;
import dev.unskew.exec.HashRouting.Run;
import dev.unskew.exec.MappedRDD;
import dev.unskew.exec.Routing;
import dev.unskew.sample.Sampler.Drawn;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Scala;
import dev.unskew.window.OrderSampling.Sample;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;

/**
 * Sends each hot key's rows to ranges of its order. The bounds come from a job that samples the hot
 * rows. They are fixed on the driver, so that a task which runs again routes its rows as before.
 */
public final class RangeRouting implements Routing {
  /** Ranges come within about 5% of each other's size. */
  private static final int ROWS_PER_RANGE = 400;

  private static final int MOST_ROWS = 200_000;
  private static final long MOST_BYTES = 64 << 20;

  private final List<Expression> keys;
  private final List<SortOrder> order;
  private final List<Run> targets;
  private final List<Attribute> routed;
  private final List<Budget> budgets = new ArrayList<>();
  private final Map<Integer, Range> ranges = new HashMap<>();

  /** {@code targets} gives each map task the tasks of its hot partition. */
  public RangeRouting(
      List<Expression> keys, List<SortOrder> order, List<Attribute> routed, List<Run> targets) {
    this.routed = routed;
    this.keys = keys;
    this.order = order;
    this.targets = targets;
  }

  public List<Expression> keys() {
    return keys;
  }

  public List<SortOrder> order() {
    return order;
  }

  /** Has the sampling job check these too. False if they read a column that it does not see. */
  public boolean enforce(List<Budget> more) {
    Set<ExprId> seen = routed.stream().map(Attribute::exprId).collect(Collectors.toSet());
    boolean isPossible =
        more.stream()
            .flatMap(budget -> Exprs.parts(budget.amount()))
            .allMatch(
                part -> !(part instanceof Attribute column) || seen.contains(column.exprId()));
    if (isPossible) {
      budgets.addAll(more);
    }
    return isPossible;
  }

  /** The tasks that hold a range, once the routing is fixed. The others hold whole keys. */
  Map<Integer, Range> ranges() {
    return Map.copyOf(ranges);
  }

  @Override
  public Router fix(RDD<InternalRow> input, List<Attribute> columns) {
    List<Sample> samples = sample(input, columns);
    Map<Run, List<Sample>> byPartition = new HashMap<>();
    for (int task = 0; task < targets.size(); task++) {
      byPartition
          .computeIfAbsent(targets.get(task), run -> new ArrayList<>())
          .add(samples.get(task));
    }
    var byKey = RowOrdering.create(seq(Exprs.ascending(keys)), seq(columns));
    var byOrder = RowOrdering.create(seq(order), seq(columns));
    Map<Run, Layout> layouts = new HashMap<>();
    byPartition.forEach((tasks, ofPartition) -> {
      List<Drawn<InternalRow>> rows =
          exceedsBudget(ofPartition)
              ? List.of()
              : ofPartition.stream().flatMap(sample -> sample.rows().stream()).toList();
      layouts.put(tasks, Layout.of(rows, tasks, keys.isEmpty(), byKey, byOrder));
    });
    layouts.values().stream()
        .flatMap(layout -> layout.hotKeys().stream())
        .forEach(key -> key.forEachRange(range -> ranges.put(range.task(), range)));
    List<Layout> byTask = targets.stream().map(layouts::get).toList();
    Router wholeKeys =
        new HashRouting(keys, byTask.stream().map(Layout::wholeKeys).toList()).fix(input, columns);
    return new RangeRouter(keys, order, columns, byTask, wholeKeys);
  }

  private boolean exceedsBudget(List<Sample> samples) {
    return IntStream.range(0, budgets.size())
        .anyMatch(
            i -> samples.stream().mapToDouble(s -> s.spent()[i]).sum() > budgets.get(i).limit());
  }

  private List<Sample> sample(RDD<InternalRow> input, List<Attribute> columns) {
    int tasks = targets.stream().distinct().mapToInt(Run::count).sum();
    int rowsPerTask = Math.max(20, Math.min(ROWS_PER_RANGE * tasks, MOST_ROWS) / targets.size());
    List<Attribute> compared = Exprs.readBy(Scala.concat(keys, order), columns);
    OrderSampling sampling =
        new OrderSampling(
            columns.stream()
                .<Expression>map(c -> compared.contains(c) ? c : Exprs.nullOf(c.dataType()))
                .toList(),
            columns,
            budgets.stream().map(Budget::amount).toList(),
            rowsPerTask,
            MOST_BYTES / targets.size());
    SparkContext context = input.context();
    String property = "spark.job.description";
    String description = context.getLocalProperty(property);
    context.setLocalProperty(property, "Unskew: sampling the order of a hot window");
    try {
      return new MappedRDD<>(input, sampling)
          .toJavaRDD().collect().stream().map(Sample::from).toList();
    } finally {
      context.setLocalProperty(property, description);
    }
  }

  @Override
  public String describe() {
    return "by ranges of " + order + " within " + keys;
  }
}
