package dev.unskew.lane;

import dev.unskew.spark.Plans;
import dev.unskew.window.RangeRouting;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * A plan that gives an operator's rows for some of a stage's partitions, its homes. Each task's
 * rows belong to one home, and a home may have many tasks.
 *
 * @param homes each task's home, as an index into the builder's
 * @param mostBytes a size that no task's rows exceed; infinite where that is unknown
 * @param clusteredBy keys whose rows share a task, if there are any
 * @param ranges how the rows were dealt into ranges, if they still are
 * @param tiesFixed whether each task's rows come in the same order whenever it runs
 */
public record Lane(
    SparkPlan plan,
    List<Integer> homes,
    double mostBytes,
    @Nullable List<Expression> clusteredBy,
    @Nullable RangeRouting ranges,
    boolean tiesFixed) {
  static final double UNKNOWN = Double.POSITIVE_INFINITY;

  /** A lane that guarantees nothing about where its rows are. */
  static Lane sliced(SparkPlan plan, List<Integer> homes, double mostBytes) {
    return new Lane(plan, homes, mostBytes, null, null, false);
  }

  /** Whether each home is a single task, as in Spark's plan, so that any operator can run on it. */
  public boolean isWhole() {
    return IntStream.range(0, homes.size()).allMatch(task -> homes.get(task) == task);
  }

  List<Integer> tasksOf(int home) {
    return IntStream.range(0, homes.size())
        .filter(task -> homes.get(task) == home)
        .boxed()
        .toList();
  }

  List<Attribute> output() {
    return Plans.output(plan);
  }

  /** After an operator that keeps the rows' tasks and their order. */
  Lane then(SparkPlan operator, double newMostBytes) {
    return new Lane(operator, homes, newMostBytes, clusteredBy, ranges, tiesFixed);
  }

  /** After an operator that keeps the rows' tasks alone. */
  Lane reordered(SparkPlan operator, double newMostBytes, boolean fixesTies) {
    return new Lane(operator, homes, newMostBytes, clusteredBy, null, fixesTies);
  }

  boolean clusters(List<? extends Expression> keys) {
    return isWhole()
        || (clusteredBy != null
            && clusteredBy.stream().allMatch(own -> keys.stream().anyMatch(own::semanticEquals)));
  }
}
