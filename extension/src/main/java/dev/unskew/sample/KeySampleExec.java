package dev.unskew.sample;

import static dev.unskew.spark.Scala.list;

import dev.unskew.exec.LaneNode;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Plans;
import dev.unskew.spark.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;

/**
 * Samples the keys that pass into a hash shuffle. It sits between the generated code and the
 * exchange, where rows already travel one at a time, and changes neither.
 */
public final class KeySampleExec extends LaneNode {
  private static final long serialVersionUID = 1;

  private final transient KeyTap tap;
  private final transient ShuffleSample sample;

  private KeySampleExec(SparkPlan child, KeyTap tap, ShuffleSample sample) {
    super(Shape.of(child), List.of(child));
    this.tap = tap;
    this.sample = sample;
  }

  /**
   * Samples {@code child}, unless evaluating a key once more could be noticed.
   *
   * @param everyRow whether to start with every row, as tiny tables need
   */
  public static SparkPlan over(SparkPlan child, HashPartitioning partitioning, boolean everyRow) {
    List<Expression> keys = list(partitioning.expressions());
    boolean harmless =
        keys.stream()
            .flatMap(Exprs::parts)
            .allMatch(part ->
                part.deterministic()
                    && !(part instanceof UserDefinedExpression)
                    && !(part instanceof PlanExpression));
    if (!harmless) {
      return child;
    }
    ShuffleSample sample = new ShuffleSample(partitioning.numPartitions());
    SampleAccumulator accumulator = new SampleAccumulator(sample);
    accumulator.register(child.sparkContext(), Option.empty(), false);
    Expression hash = partitioning.partitionIdExpression().children().head();
    KeyTap tap =
        new KeyTap(
            Exprs.bind(hash, Plans.output(child)),
            KeyColumns.of(keys).stream().map(key -> Exprs.bind(key, Plans.output(child))).toList(),
            everyRow,
            accumulator);
    return new KeySampleExec(child, tap, sample);
  }

  /** Complete once the shuffle has been written. */
  public ShuffleSample sample() {
    return sample;
  }

  @Override
  protected String describe() {
    return "";
  }

  @Override
  protected LaneNode copyWith(List<SparkPlan> children) {
    return new KeySampleExec(children.get(0), tap, sample);
  }

  @Override
  public SparkPlan doCanonicalize() {
    return child().canonicalized();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child().execute().mapPartitionsWithIndex(tap, true, Scala.anyTag());
  }
}
