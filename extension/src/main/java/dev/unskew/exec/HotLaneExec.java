package dev.unskew.exec;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.core.Decision;
import dev.unskew.exec.RegroupedRDD.Piece;
import dev.unskew.spark.Plans;
import dev.unskew.spark.Scala;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.ExecSubqueryExpression;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** The rows of a skewed plan: its first child runs the cold partitions, the others the hot ones. */
public final class HotLaneExec extends RegroupExec {
  private static final long serialVersionUID = 1;

  private final transient SparkPlan replaced;
  private final transient Announcement announcement;
  private final transient SQLMetric hotPartitions =
      SQLMetrics.createMetric(sparkContext(), "hot partitions");
  private final transient SQLMetric slices = SQLMetrics.createMetric(sparkContext(), "slices");
  private final transient SQLMetric saving =
      SQLMetrics.createTimingMetric(sparkContext(), "predicted saving", -1);

  public HotLaneExec(
      SparkPlan replaced,
      Shape shape,
      List<SparkPlan> children,
      List<List<Piece>> tasks,
      Announcement announcement) {
    super(shape, children, tasks);
    this.replaced = replaced;
    this.announcement = announcement;
  }

  /** The decision, as logs may show it. */
  public Decision decision() {
    return announcement.shown();
  }

  @Override
  protected String describe() {
    return decision().summary();
  }

  @Override
  protected LaneNode copyWith(List<SparkPlan> children) {
    return new HotLaneExec(replaced, shape(), children, tasks, announcement);
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(Map.of("hotPartitions", hotPartitions, "slices", slices, "saving", saving));
  }

  @Override
  public SparkPlan doCanonicalize() {
    return replaced.canonicalized();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    announcement.publish();
    Decision decision = decision();
    hotPartitions.set(decision.hotPartitions());
    slices.set(decision.slices());
    saving.set(decision.predictedSavingMillis());
    SQLMetrics.postDriverMetricUpdates(
        sparkContext(),
        sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        seq(List.of(hotPartitions, slices, saving)));
    finishSubqueries();
    return super.doExecute();
  }

  /** Spark runs a subquery for the operator that holds it, which the lanes may have replaced. */
  private void finishSubqueries() {
    Plans.nodes(replaced)
        .flatMap(Plans::expressions)
        .filter(ExecSubqueryExpression.class::isInstance)
        .forEach(subquery -> ((ExecSubqueryExpression) subquery).updateResult());
  }
}
