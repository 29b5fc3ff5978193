package dev.unskew.exec;

import static dev.unskew.spark.Scala.list;

import dev.unskew.spark.Plans;
import dev.unskew.spark.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** A shuffle of hot rows inside a query stage. It is written once, however often it is read. */
public final class LaneExchangeExec extends LaneNode {
  private static final long serialVersionUID = 1;

  private final transient Shared shared;

  public LaneExchangeExec(SparkPlan child, int partitions, Routing routing) {
    this(
        new Shape(Plans.output(child), partitions, List.of()),
        child,
        new Shared(routing, partitions, child.sparkContext()));
  }

  private LaneExchangeExec(Shape shape, SparkPlan child, Shared shared) {
    super(shape, List.of(child));
    this.shared = shared;
  }

  @Override
  protected String describe() {
    return shared.partitions + " tasks, " + shared.routing.describe();
  }

  @Override
  protected LaneNode copyWith(List<SparkPlan> children) {
    return new LaneExchangeExec(shape(), children.get(0), shared);
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return shared.metrics;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return shared.rows(child());
  }

  /** What all copies of the operator have in common. */
  private static final class Shared {
    private final Routing routing;
    private final int partitions;
    private final scala.collection.immutable.Map<String, SQLMetric> metrics;
    private @Nullable RDD<InternalRow> rows;

    Shared(Routing routing, int partitions, SparkContext context) {
      this.routing = routing;
      this.partitions = partitions;
      Map<String, SQLMetric> all = new HashMap<>();
      for (Tuple2<String, SQLMetric> metric :
          Scala.<Tuple2<String, SQLMetric>>concat(
              list(SQLShuffleWriteMetricsReporter.createShuffleWriteMetrics(context)),
              list(SQLShuffleReadMetricsReporter.createShuffleReadMetrics(context)))) {
        all.put(metric._1(), metric._2());
      }
      this.metrics = Scala.map(all);
    }

    synchronized RDD<InternalRow> rows(SparkPlan child) {
      if (rows == null) {
        RDD<InternalRow> input = child.execute();
        Routing.Router router = routing.fix(input, Plans.output(child));
        rows =
            new ShuffledRowRDD(
                Shuffles.of(
                    new MappedRDD<>(
                        input, (task, in) -> Shuffles.address(in.get(), router.forTask(task))),
                    partitions,
                    child.output().size(),
                    ShuffleExchangeExec.createShuffleWriteProcessor(metrics)),
                metrics);
      }
      return rows;
    }
  }
}
