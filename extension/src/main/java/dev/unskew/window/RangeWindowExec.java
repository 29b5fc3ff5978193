package dev.unskew.window;

import static dev.unskew.spark.Scala.list;

import dev.unskew.exec.LaneNode;
import dev.unskew.exec.MappedRDD;
import dev.unskew.exec.PrefixSorter;
import dev.unskew.exec.PrefixSorter.Ties;
import dev.unskew.exec.RegroupedRDD;
import dev.unskew.exec.RegroupedRDD.Piece;
import dev.unskew.exec.RowSource;
import dev.unskew.exec.Shuffles;
import dev.unskew.spark.Plans;
import dev.unskew.spark.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.execution.window.WindowExec;
import scala.Product2;
import scala.collection.Iterator;

/**
 * A window over rows that a {@link RangeRouting} has dealt out.
 *
 * <p>A task with a range of a hot key reads it twice. A first stage summarizes each range for the
 * others; then each is evaluated alone, starting from those summaries. A task with whole keys runs
 * Spark's own operator.
 */
public final class RangeWindowExec extends LaneNode {
  private static final long serialVersionUID = 1;

  private final transient WindowExec window;
  private final transient WindowFunctions functions;
  private final transient RangeRouting routing;
  private final boolean isSorted;
  private final boolean fixesTies;

  /**
   * @param isSorted whether the child's rows are in the order, with ties as every pass has them
   * @param fixesTies whether even a range of nothing but ties must be sorted, by its rows' bytes
   */
  public RangeWindowExec(
      WindowExec window,
      WindowFunctions functions,
      RangeRouting routing,
      boolean isSorted,
      boolean fixesTies,
      SparkPlan child) {
    super(
        new Shape(
            Scala.concat(Plans.output(child), newColumns(window)),
            child.outputPartitioning().numPartitions(),
            isSorted ? Plans.order(child) : Plans.requiredOrder(window, 0)),
        List.of(child));
    this.window = window;
    this.functions = functions;
    this.routing = routing;
    this.isSorted = isSorted;
    this.fixesTies = fixesTies;
  }

  private static List<Attribute> newColumns(WindowExec window) {
    List<Attribute> output = Plans.output(window);
    return output.subList(window.child().output().size(), output.size());
  }

  @Override
  protected String describe() {
    return list(window.windowExpression()).toString();
  }

  @Override
  protected LaneNode copyWith(List<SparkPlan> children) {
    return new RangeWindowExec(window, functions, routing, isSorted, fixesTies, children.get(0));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    RDD<InternalRow> input = child().execute();
    Passes passes =
        new Passes(
            functions, routing.ranges(), !isSorted && functions.needsSortedRows(), fixesTies);
    RDD<InternalRow> wholeKeys = wholeKeys(input);
    if (passes.ranges.isEmpty()) {
      return wholeKeys;
    }
    ShuffleDependency<Object, InternalRow, InternalRow> summaries =
        Shuffles.of(
            new MappedRDD<>(input, passes::summarize),
            Mail.channels(functions.frames.size()),
            functions.input.size(),
            new ShuffleWriteProcessor());
    Mail mail =
        new Mail(
            new ShuffledRowRDD(
                summaries, SQLShuffleReadMetricsReporter.createShuffleReadMetrics(sparkContext())));
    RDD<InternalRow> ranges =
        new MappedRDD<>(input, List.of(summaries), (task, in) -> passes.evaluate(task, in, mail));
    return new RegroupedRDD(
        List.of(wholeKeys, ranges),
        IntStream.range(0, input.getNumPartitions())
            .mapToObj(task -> List.of(new Piece(passes.ranges.containsKey(task) ? 1 : 0, task)))
            .toList());
  }

  private RDD<InternalRow> wholeKeys(RDD<InternalRow> input) {
    SparkPlan rows = new Executed(Shape.of(child()), input);
    return Plans.withChildren(
            window,
            isSorted
                ? rows
                : PrefixSorter.plan(Plans.requiredOrder(window, 0), rows, Ties.BY_BYTES))
        .execute();
  }

  /** The two passes over the tasks that hold a range. */
  private record Passes(
      WindowFunctions functions, Map<Integer, Range> ranges, boolean sorts, boolean fixesTies)
      implements Serializable {
    Iterator<Product2<Object, InternalRow>> summarize(int task, Supplier<RowSource> input) {
      Range range = ranges.get(task);
      if (range == null) {
        return Shuffles.address(() -> null, row -> Mail.SUMMARIES);
      }
      return new Summarizer(functions, range)
          .summarize(
              functions.summarizesUnsorted(range) ? input.get() : sorted(range, input.get()));
    }

    Iterator<InternalRow> evaluate(int task, Supplier<RowSource> input, Mail mail) {
      Range range = Objects.requireNonNull(ranges.get(task));
      return new RangeEvaluator(functions, new Neighbours(range, mail), sorted(range, input.get()))
          .toScala();
    }

    private RowSource sorted(Range range, RowSource rows) {
      List<SortOrder> order = range.isAllTies() ? List.of() : functions.order;
      return sorts && (fixesTies || !order.isEmpty())
          ? new PrefixSorter(order, functions.input, Ties.BY_BYTES).sort(rows)
          : rows;
    }
  }

  /** A plan that has been executed already, so that both kinds of task share its shuffles. */
  private static final class Executed extends LaneNode {
    private static final long serialVersionUID = 1;

    private final transient RDD<InternalRow> rows;

    Executed(Shape shape, RDD<InternalRow> rows) {
      super(shape, List.of());
      this.rows = rows;
    }

    @Override
    protected String describe() {
      return "";
    }

    @Override
    protected LaneNode copyWith(List<SparkPlan> children) {
      return this;
    }

    @Override
    public RDD<InternalRow> doExecute() {
      return rows;
    }
  }
}
