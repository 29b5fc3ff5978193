package dev.unskew.integration.cluster;

import dev.unskew.integration.cluster.Faults.Fault;
import dev.unskew.integration.cluster.Faults.Task;
import dev.unskew.testing.Differential;
import dev.unskew.testing.Run;
import dev.unskew.testing.TestSpark;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A query for each kind of lane. */
enum Lane {
  /** The terms are tenths, so rounding hides the last bits and nothing else. */
  FLOATING_POINT_SUM(
      "aggregate",
      "SELECT customer_id, ts, round(sum(order_id / 10D), 1) AS total FROM orders LEFT JOIN customers USING (customer_id) GROUP BY customer_id, ts"),
  PRESERVED_JOIN(
      "preserved-join",
      "SELECT region, order_id FROM customers c FULL JOIN orders o ON c.customer_id = o.customer_id AND quantity > tier"),
  GRID_JOIN(
      "grid-join",
      "SELECT a.order_id, b.ts FROM orders a JOIN orders b ON a.customer_id = b.customer_id AND a.order_id = b.order_id * 9 + a.ts"),
  SPLIT_BLOCK(
      "split-block",
      "SELECT order_id, region FROM (SELECT /*+ COALESCE(1) */ * FROM orders) JOIN customers USING (customer_id)"),
  /** Which of the tied rows gets which number is open, but no row may be lost or doubled. */
  RANKS_WITH_TIES(
      "window",
      "SELECT inline(array(struct('row' AS kind, order_id AS n), struct(string(quantity) AS kind, bigint(nth) AS n))) FROM (SELECT *, row_number() OVER (ORDER BY quantity) AS nth FROM orders)"),
  WINDOWS_ABOVE_A_JOIN(
      "window",
      """
      SELECT order_id, sum(total) OVER w AS spent, lag(credit + ts) OVER w AS earlier
      FROM orders JOIN accounts USING (customer_id) WINDOW w AS (PARTITION BY customer_id ORDER BY ts, order_id)
      """),
  WHOLE_KEY_WINDOW(
      "window",
      "SELECT order_id, round(sum(order_id / 10D) OVER (PARTITION BY customer_id), 1) AS total FROM orders"),
  HEAVY_AGGREGATE(
      "heavy-aggregate",
      "SELECT customer_id, median(total) AS typical, size(collect_set(total)) AS prices FROM orders GROUP BY customer_id");

  private final String rule;
  private final String sql;

  Lane(String rule, String sql) {
    this.rule = rule;
    this.sql = sql;
  }

  String sql() {
    return sql;
  }

  /** Stock Spark's answer, in a run without faults. */
  Run stock() {
    return Run.of(spark -> spark.sql(sql), Map.of("spark.unskew.enabled", "false"));
  }

  /** Asserts that the lane gives stock Spark's rows, collected or through files, under faults. */
  void assertSurvives(Run stock, boolean throughFiles, Function<Task, Fault> faults) {
    Differential.query(sql, spark -> Faults.during(faults, () -> result(spark, throughFiles)))
        .against(spark -> spark.createDataFrame(stock.rows(), stock.schema().asNullable()))
        .assertLaneOnTheWay(rule);
  }

  /** How many stages run when nothing goes wrong. */
  int rehearse(Run stock) {
    Set<Integer> stages = new HashSet<>();
    assertSurvives(
        stock,
        false,
        task -> {
          stages.add(task.stage());
          return Fault.NONE;
        });
    return stages.size();
  }

  private Dataset<Row> result(SparkSession spark, boolean throughFiles) {
    Dataset<Row> query = spark.sql(sql);
    if (!throughFiles) {
      return spark.createDataFrame(query.collectAsList(), query.schema().asNullable());
    }
    String folder = TestSpark.scratchFolder().toString();
    query.write().parquet(folder);
    return spark.read().schema(query.schema()).parquet(folder);
  }
}
