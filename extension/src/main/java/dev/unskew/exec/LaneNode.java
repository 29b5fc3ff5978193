package dev.unskew.exec;

import static dev.unskew.spark.Scala.list;
import static dev.unskew.spark.Scala.seq;

import dev.unskew.spark.Plans;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * What Spark asks of every operator, written once for Unskew's.
 *
 * <p>They are equal only to themselves. Spark reuses a stage whose canonical form it has seen, so
 * those that take an operator's place in Spark's plan take its canonical form too.
 */
public abstract class LaneNode extends SparkPlan {
  private static final long serialVersionUID = 1;

  private final List<Attribute> output;

  // Spark ships whole plans inside some closures, and a task needs only this operator's columns.
  private final transient Shape shape;
  private final transient @Nullable List<SparkPlan> children;

  /** What an operator tells its parent about its rows. */
  public record Shape(List<Attribute> output, Partitioning partitioning, List<SortOrder> order) {
    public Shape(List<Attribute> output, int tasks, List<SortOrder> order) {
      this(output, new UnknownPartitioning(tasks), order);
    }

    public static Shape of(SparkPlan plan) {
      return new Shape(list(plan.output()), plan.outputPartitioning(), Plans.order(plan));
    }
  }

  protected LaneNode(Shape shape, List<SparkPlan> children) {
    this.output = shape.output();
    this.shape = shape;
    this.children = children;
  }

  /** This operator over other children. */
  protected abstract LaneNode copyWith(List<SparkPlan> newChildren);

  /** What follows the operator's name in a plan. */
  protected abstract String describe();

  protected final Shape shape() {
    return shape;
  }

  protected final SparkPlan child() {
    return children().head();
  }

  @Override
  public final scala.collection.immutable.List<Attribute> output() {
    return seq(output);
  }

  @Override
  public final Partitioning outputPartitioning() {
    return shape.partitioning();
  }

  @Override
  public final scala.collection.immutable.List<SortOrder> outputOrdering() {
    return seq(shape.order());
  }

  @Override
  public final scala.collection.immutable.List<SparkPlan> children() {
    return seq(children == null ? List.of() : children);
  }

  @SuppressWarnings("MissingOverride") // It overrides under Scala 2.12.
  public final SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> others) {
    return copyWith(list(others));
  }

  @SuppressWarnings("MissingOverride") // It overrides under Scala 2.13.
  public final SparkPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> others) {
    return copyWith(list(others));
  }

  @Override
  public final SparkPlan makeCopy(Object[] productElements) {
    return copyWith(Plans.children(this));
  }

  @Override
  public final SparkPlan clone() {
    return copyWith(Plans.children(this).stream().map(SparkPlan::clone).toList());
  }

  @Override
  public final String argString(int maxFields) {
    return describe();
  }

  @Override
  public final int productArity() {
    return 0;
  }

  @Override
  public final Object productElement(int index) {
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  public final boolean canEqual(Object other) {
    return equals(other);
  }
}
