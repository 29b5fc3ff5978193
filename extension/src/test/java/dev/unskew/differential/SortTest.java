package dev.unskew.differential;

import static dev.unskew.spark.Scala.list;
import static dev.unskew.testing.Differential.query;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.exec.PrefixSorter;
import dev.unskew.exec.PrefixSorter.Ties;
import dev.unskew.spark.Plans;
import dev.unskew.testing.Shop;
import dev.unskew.testing.TestSpark;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sort that stands in for Spark's gives Spark's order, among ties too. */
@ExtendWith(Shop.class)
class SortTest {
  /** After some distinct texts come NULLs, empty texts, and more alike than the heap may hold. */
  private static final String ROWS =
      """
      SELECT id, pmod(hash(id), 3) AS few,
             CASE WHEN id < 200 OR id % 7 = 0 THEN hex(hash(id % 900)) WHEN id % 7 = 1 THEN NULL
                  WHEN id % 7 = 2 THEN '' ELSE concat('customer ', pmod(hash(id), 50)) END AS text,
             CASE id % 9 WHEN 0 THEN NULL WHEN 1 THEN -9223372036854775808L ELSE hash(id % 500) END AS number
      FROM range(0, 12000, 1, 1)
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "text",
        "text DESC",
        "text NULLS LAST, few DESC",
        "number, few",
        "number DESC NULLS FIRST, text",
        "few, text",
        "CAST(number AS DECIMAL(30, 2)) DESC",
        "array(few, number)"
      })
  void rowsComeInSparksOrder(String order) {
    SparkPlan plan =
        TestSpark.with(
            Map.of("spark.sql.adaptive.enabled", "false", "spark.sql.codegen.wholeStage", "false"),
            () ->
                TestSpark.session()
                    .sql("SELECT * FROM (%s) SORT BY %s".formatted(ROWS, order))
                    .queryExecution()
                    .executedPlan());
    SortExec sparks =
        (SortExec) Plans.nodes(plan).filter(SortExec.class::isInstance).findFirst().orElseThrow();

    assertThat(
            idsOf(PrefixSorter.plan(list(sparks.sortOrder()), sparks.child(), Ties.AS_THEY_CAME)))
        .hasSize(12000)
        .isEqualTo(idsOf(sparks));
  }

  @Test
  void coldPartitionsOfAMergeOnTextUseIt() {
    String plan =
        query(
                """
                SELECT name, max(coupon), max(region)
                FROM (SELECT *, string(customer_id) AS name FROM orders)
                LEFT JOIN (SELECT region, string(customer_id) AS name FROM customers) USING (name)
                GROUP BY name
                """)
            .assertLane("split-join")
            .planText();
    assertThat(plan).contains("PrefixSort");
  }

  /** Only the operator that holds a subquery makes Spark run it. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM orders JOIN customers USING (customer_id) SORT BY coupon, ts + $one",
        "SELECT * FROM (SELECT *, rank() OVER (ORDER BY ts) AS nth FROM orders) ORDER BY nth + $one, order_id",
        "SELECT o.*, region FROM customers c FULL JOIN orders o ON string(c.customer_id + $one) = string(o.customer_id)",
        "SELECT o.*, region FROM orders o JOIN customers c ON string(c.customer_id + $one) = string(o.customer_id) SORT BY region",
        "SELECT *, sum(ts + $one) OVER w, lag(ts, 1, $one) OVER w FROM orders WINDOW w AS (PARTITION BY customer_id ORDER BY order_id + $one)",
        "SELECT *, sum(ts + $one) OVER (PARTITION BY customer_id) + $one FROM orders",
        "SELECT customer_id, median(ts + $one) + $one, size(collect_set(ts + $one)) FROM orders GROUP BY customer_id"
      })
  void scalarSubqueriesStillRun(String sql) {
    query(sql.replace("$one", "(SELECT min(customer_id) FROM accounts)")).assertLane();
  }

  private static List<Long> idsOf(SparkPlan plan) {
    return Stream.of(plan.executeCollect()).map(row -> row.getLong(0)).toList();
  }
}
