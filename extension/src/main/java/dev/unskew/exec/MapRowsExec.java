package dev.unskew.exec;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;

/** Passes each task's rows through a Java function. */
public final class MapRowsExec extends LaneNode {
  private static final long serialVersionUID = 1;

  /** Turns one task's rows into others, which must be {@code UnsafeRow}s. */
  @FunctionalInterface
  public interface Step extends Serializable {
    RowSource apply(int task, RowSource rows);
  }

  private final String name;
  private final String description;
  private final transient Step step;

  public MapRowsExec(String name, String description, Shape shape, SparkPlan child, Step step) {
    super(shape, List.of(child));
    this.name = name;
    this.description = description;
    this.step = step;
  }

  @Override
  public String nodeName() {
    return name;
  }

  @Override
  protected String describe() {
    return description;
  }

  @Override
  protected LaneNode copyWith(List<SparkPlan> children) {
    return new MapRowsExec(name, description, shape(), children.get(0), step);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    Step each = step;
    return new MappedRDD<>(child().execute(), (task, in) -> each.apply(task, in.get()).toScala());
  }
}
