package dev.unskew.exec;

import dev.unskew.spark.Plans;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/** Reads parts of a finished shuffle. Unlike AQE's reader, it claims no partitioning for them. */
public final class LaneReadExec extends LaneNode {
  private static final long serialVersionUID = 1;

  private final transient ShuffleQueryStageExec stage;
  private final transient List<ShufflePartitionSpec> specs;

  /**
   * @param showStage whether the stage is a child. Only one read shows it, or a printed plan would
   *     double with each skewed stage.
   */
  public LaneReadExec(
      ShuffleQueryStageExec stage, List<ShufflePartitionSpec> specs, boolean showStage) {
    super(
        new Shape(Plans.output(stage), specs.size(), List.of()),
        showStage ? List.of(stage) : List.of());
    this.stage = stage;
    this.specs = specs;
  }

  @Override
  protected String describe() {
    return "%d tasks from stage %d".formatted(specs.size(), stage.id());
  }

  @Override
  protected LaneNode copyWith(List<SparkPlan> children) {
    return new LaneReadExec(stage, specs, !children.isEmpty());
  }

  @Override
  @SuppressWarnings("unchecked") // A row-based shuffle holds rows.
  public RDD<InternalRow> doExecute() {
    return (RDD<InternalRow>)
        stage.shuffle().getShuffleRDD(specs.toArray(ShufflePartitionSpec[]::new));
  }
}
