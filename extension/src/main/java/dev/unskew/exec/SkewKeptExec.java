package dev.unskew.exec;

import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;

/** Says, in the plan, why a skewed shuffle is read as Spark planned. It changes nothing. */
public final class SkewKeptExec extends LaneNode {
  private static final long serialVersionUID = 1;

  private final transient Announcement announcement;

  public SkewKeptExec(SparkPlan read, Announcement announcement) {
    super(Shape.of(read), List.of(read));
    this.announcement = announcement;
  }

  @Override
  protected String describe() {
    return announcement.shown().summary();
  }

  @Override
  protected LaneNode copyWith(List<SparkPlan> children) {
    return new SkewKeptExec(children.get(0), announcement);
  }

  @Override
  public SparkPlan doCanonicalize() {
    return child().canonicalized();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    announcement.publish();
    return child().execute();
  }
}
