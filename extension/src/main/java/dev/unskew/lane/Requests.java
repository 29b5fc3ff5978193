package dev.unskew.lane;

import static dev.unskew.spark.Scala.list;

import dev.unskew.load.Region;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Plans;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioningLike;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * The orders and partitionings that a query asked for itself, or through its writer.
 *
 * <p>Spark deletes a sort or a repartition that a join already satisfies, and the promise is then
 * invisible. So they are recorded straight after planning, when the plan has no others.
 *
 * @param isKnown false if the record was lost or has gaps, so that anything may have been promised
 */
public record Requests(List<Order> orders, List<List<Expression>> partitionings, boolean isKnown) {
  private static final TreeNodeTag<Requests> TAG = new TreeNodeTag<>("unskew.requests");

  /** An order within each task, or across all of them. */
  public record Order(List<SortOrder> columns, boolean global) {}

  /** Leaves the record on every operator, since later rules replace some of them. */
  public static void record(SparkPlan planned) {
    List<SparkPlan> nodes = Plans.nodes(planned).toList();
    List<SparkPlan> asked =
        nodes.stream()
            .filter(node -> node instanceof SortExec || node instanceof ShuffleExchangeExec)
            .toList();
    // A subquery may not be planned yet, and would then not equal its planned self.
    List<SparkPlan> plain =
        asked.stream()
            .filter(node -> Plans.expressions(node).noneMatch(PlanExpression.class::isInstance))
            .toList();
    Requests requests =
        new Requests(
            plain.stream()
                .filter(SortExec.class::isInstance)
                .map(SortExec.class::cast)
                .map(sort -> new Order(list(sort.sortOrder()), sort.global()))
                .toList(),
            plain.stream()
                .filter(ShuffleExchangeExec.class::isInstance)
                .map(SparkPlan::outputPartitioning)
                .filter(HashPartitioning.class::isInstance)
                .<List<Expression>>map(hash -> list(((HashPartitioning) hash).expressions()))
                .toList(),
            plain.size() == asked.size());
    nodes.forEach(node -> node.setTagValue(TAG, requests));
  }

  /** Everything that was recorded on the operators of a stage. */
  public static Requests on(SparkPlan stage) {
    List<Requests> all =
        Plans.nodes(stage)
            .flatMap(node -> list(node.getTagValue(TAG).toList()).stream())
            .distinct()
            .toList();
    return new Requests(
        all.stream().flatMap(each -> each.orders.stream()).distinct().toList(),
        all.stream().flatMap(each -> each.partitionings.stream()).toList(),
        !all.isEmpty() && all.stream().allMatch(Requests::isKnown));
  }

  /** The orders that this operator's output keeps a promise of. */
  public List<Order> ordersAt(SparkPlan operator) {
    return orders.stream()
        .filter(order -> Plans.isSorted(operator, order.columns()))
        .filter(order -> !order.global() || Region.isUnpartitioned(operator))
        .toList();
  }

  /** Whether this operator's output keeps the promise of a repartition. */
  public boolean partitioningAt(SparkPlan operator) {
    return !isKnown
        || (operator.outputPartitioning() instanceof Expression partitioning
            && Exprs.parts(partitioning)
                .anyMatch(part ->
                    part instanceof HashPartitioningLike hash
                        && partitionings.stream()
                            .anyMatch(keys -> Exprs.same(keys, list(hash.expressions())))));
  }
}
