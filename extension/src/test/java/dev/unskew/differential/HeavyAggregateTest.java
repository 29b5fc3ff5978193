package dev.unskew.differential;

import static dev.unskew.testing.Differential.query;
import static dev.unskew.testing.Shop.JOINED;

import dev.unskew.testing.Shop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates whose state grows with the hot group. */
@ExtendWith(Shop.class)
class HeavyAggregateTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "median(total)",
        "percentile(ts, array(0, 0.01, 0.5, 0.99, 1))",
        "percentile(ts, 0.4, quantity)",
        "percentile_cont(0.3) WITHIN GROUP (ORDER BY ts DESC)",
        "percentile_disc(0.3) WITHIN GROUP (ORDER BY total)",
        "median(make_dt_interval(ts))",
        "median(ts) FILTER (WHERE quantity > 9)",
        "mode(IF(customer_id = 7 AND quantity > 1, ts, 99))",
        "size(collect_set(ts))",
        "array_sort(collect_set(ts))",
        "array_sort(collect_set(struct(quantity, binary(coupon))))",
        "array_sort(collect_list(total))",
        "median(ts), size(collect_set(total)), sum(total), count(*), max(coupon)"
      })
  void ofAHotGroup(String functions) {
    query("SELECT customer_id, %s FROM orders GROUP BY customer_id".formatted(functions))
        .assertLane("heavy-aggregate");
  }

  @Test
  void ofTheWholeTable() {
    query("SELECT median(ts), size(collect_set(total)), count(*) FROM orders")
        .assertLane("heavy-aggregate");
  }

  @Test
  void ofNoRowsStillGivesOneRow() {
    query("SELECT median(ts), collect_set(total), count(*) FROM orders WHERE quantity > 9")
        .assertSameRows();
  }

  @Test
  void aboveASkewedJoin() {
    query(
            "SELECT customer_id, median(ts + tier), sum(total) FROM %s GROUP BY customer_id"
                .formatted(JOINED))
        .assertLane("split-join");
  }

  @Test
  void besideADistinctAggregate() {
    query(
            "SELECT customer_id, median(ts), count(DISTINCT quantity) FROM orders GROUP BY customer_id")
        .assertLaneOrReason();
  }

  @Test
  void whenSparkSortsToAggregate() {
    query("SELECT customer_id, median(ts) FROM orders GROUP BY customer_id")
        .with("spark.sql.execution.useObjectHashAggregateExec", false)
        .assertLane("heavy-aggregate");
  }

  @Test
  void percentilesOfNanInfinityAndBothZeros() {
    query(
            """
            SELECT customer_id, percentile(element_at(array(0D, -0D, double('NaN'), double('-inf'), 2D), quantity + 1), array(0.1, 0.7, 0.9))
            FROM orders GROUP BY customer_id
            """)
        .assertLane("heavy-aggregate");
  }

  @Test
  void plainAggregatesKeepSparksPlan() {
    query("SELECT customer_id, sum(total), count(*), max(ts) FROM orders GROUP BY customer_id")
        .assertSamePlan();
  }
}
