package dev.unskew.spark;

import static dev.unskew.spark.Scala.list;
import static dev.unskew.spark.Scala.seq;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SortOrder$;
import org.apache.spark.sql.execution.SparkPlan;

/** Inspects physical plans. */
public final class Plans {
  private Plans() {}

  /** The plan and every operator beneath it in the same query stage. */
  public static Stream<SparkPlan> nodes(SparkPlan plan) {
    return Stream.concat(Stream.of(plan), children(plan).stream().flatMap(Plans::nodes));
  }

  /** Whether two are one node. Plans that are merely equal can be different parts of a stage. */
  @SuppressWarnings("ReferenceEquality")
  public static boolean isSame(SparkPlan one, SparkPlan other) {
    return one == other;
  }

  public static List<SparkPlan> children(SparkPlan plan) {
    return list(plan.children());
  }

  public static List<Attribute> output(SparkPlan plan) {
    return list(plan.output());
  }

  /** Every expression in the operator itself, and their parts. */
  public static Stream<Expression> expressions(SparkPlan plan) {
    return Scala.<Expression>list(plan.expressions()).stream().flatMap(Exprs::parts);
  }

  public static SparkPlan withChildren(SparkPlan plan, SparkPlan... children) {
    return plan.withNewChildren(seq(List.of(children)));
  }

  public static List<SortOrder> requiredOrder(SparkPlan parent, int child) {
    return list(parent.requiredChildOrdering().apply(child));
  }

  /**
   * The order of a plan's rows. Spark lists a renamed column lazily, which no task could be sent.
   */
  public static List<SortOrder> order(SparkPlan plan) {
    return list(plan.outputOrdering()).stream()
        .map(column ->
            new SortOrder(
                column.child(),
                column.direction(),
                column.nullOrdering(),
                seq(list(column.sameOrderExpressions()))))
        .toList();
  }

  public static boolean isSorted(SparkPlan plan, List<SortOrder> order) {
    return satisfies(list(plan.outputOrdering()), order);
  }

  public static boolean satisfies(List<SortOrder> actual, List<SortOrder> required) {
    return SortOrder$.MODULE$.orderingSatisfies(seq(actual), seq(required));
  }
}
