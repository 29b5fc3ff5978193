package dev.unskew.exec;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.spark.Exprs;
import dev.unskew.spark.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;

/**
 * Hashes each map task's rows over a run of partitions that is the task's own.
 *
 * @param targets each map task's run
 */
public record HashRouting(List<Expression> keys, List<Run> targets)
    implements Routing, Serializable {

  /** Consecutive partitions. */
  public record Run(int first, int count) implements Serializable {}

  @Override
  public Router fix(RDD<InternalRow> input, List<Attribute> columns) {
    // The rows share a partition under Spark's hash of the keys, so a constant reseeds it.
    Expression hash =
        new HashPartitioning(seq(Scala.concat(List.of(Exprs.literal(1)), keys)), Integer.MAX_VALUE)
            .partitionIdExpression();
    return task -> {
      Run run = targets.get(task);
      if (run.count() == 1) {
        return row -> run.first();
      }
      UnsafeProjection hashOf = Exprs.unsafeProjection(List.of(hash), columns);
      return row -> run.first() + hashOf.apply(row).getInt(0) % run.count();
    };
  }

  @Override
  public String describe() {
    return keys.isEmpty() ? "gathered" : "by hash of " + keys;
  }
}
