package dev.unskew.exec;

import dev.unskew.exec.RegroupedRDD.Piece;
import dev.unskew.spark.Plans;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;

/** Makes its tasks from its children's, without a shuffle. */
public class RegroupExec extends LaneNode {
  private static final long serialVersionUID = 1;

  protected final transient List<List<Piece>> tasks;

  public RegroupExec(Shape shape, List<SparkPlan> children, List<List<Piece>> tasks) {
    super(shape, children);
    this.tasks = tasks;
  }

  @Override
  protected String describe() {
    return outputPartitioning().numPartitions() + " tasks";
  }

  @Override
  protected LaneNode copyWith(List<SparkPlan> children) {
    return new RegroupExec(shape(), children, tasks);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return new RegroupedRDD(Plans.children(this).stream().map(SparkPlan::execute).toList(), tasks);
  }
}
