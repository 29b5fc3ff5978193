package dev.unskew.differential;

import static dev.unskew.testing.Differential.query;
import static dev.unskew.testing.Shop.JOINED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.testing.Differential;
import dev.unskew.testing.Shop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins whose hot side may be split, and what shares a stage with them. */
@ExtendWith(Shop.class)
class SplitJoinTest {
  @ParameterizedTest
  @CsvSource({
    "MERGE, orders o JOIN customers c",
    "MERGE, customers c JOIN orders o",
    "MERGE, orders o LEFT JOIN customers c",
    "MERGE, customers c RIGHT JOIN orders o",
    "MERGE, orders o SEMI JOIN customers c",
    "MERGE, orders o ANTI JOIN customers c",
    "SHUFFLE_HASH, orders o JOIN customers c",
    "SHUFFLE_HASH, orders o LEFT JOIN customers c",
    "SHUFFLE_HASH, orders o SEMI JOIN customers c",
    "SHUFFLE_HASH, orders o ANTI JOIN customers c"
  })
  void everyJoinTypeWithAnExtraCondition(String hint, String join) {
    query(
            "SELECT /*+ %s(c) */ * FROM %s ON o.customer_id = c.customer_id AND o.quantity >= c.tier"
                .formatted(hint, join))
        .assertLane("split-join");
  }

  @Test
  void hashJoinThatBuildsTheHotSide() {
    query("SELECT /*+ SHUFFLE_HASH(orders) */ * FROM " + JOINED).assertLane("split-join");
  }

  @Test
  void semiJoinEmitsARowOnceHoweverManyMatchIt() {
    query("SELECT * FROM orders SEMI JOIN customers USING (customer_id)").assertLane("split-join");
  }

  @Test
  void existenceJoin() {
    query(
            """
            SELECT * FROM orders o
            WHERE quantity = 0 OR EXISTS (SELECT 1 FROM customers c WHERE c.customer_id = o.customer_id AND tier < quantity)
            """)
        .assertLane("split-join");
  }

  @Test
  void theIncident() {
    query(
            """
            SELECT customer_id, sum(total), max(region) FROM orders LEFT JOIN customers USING (customer_id)
            GROUP BY customer_id
            """)
        .assertLane("split-join", "aggregate");
  }

  @Test
  void chainOfJoins() {
    query("SELECT * FROM " + JOINED + " LEFT JOIN accounts USING (customer_id)")
        .assertLane("split-join");
  }

  @Test
  void sideThatIsAnAggregate() {
    query(
            """
            SELECT * FROM orders LEFT JOIN (SELECT customer_id, sum(tier) FROM customers GROUP BY customer_id)
            USING (customer_id)
            """)
        .assertLane("split-join");
  }

  @Test
  void sideThatIsAnotherJoin() {
    query(
            """
            SELECT * FROM orders LEFT JOIN (SELECT * FROM customers JOIN accounts USING (customer_id))
            USING (customer_id)
            """)
        .assertLane("split-join");
  }

  @Test
  void joinsUnderAUnion() {
    var run =
        query(
                """
                SELECT order_id, tier FROM orders JOIN customers USING (customer_id)
                UNION ALL SELECT order_id, credit FROM orders LEFT JOIN accounts USING (customer_id)
                """)
            .assertLane("split-join");
    assertThat(run.planText().split("HotLane", -1)).as("a lane for each join").hasSize(3);
  }

  @Test
  void joinInASubquery() {
    query("SELECT * FROM accounts WHERE credit < (SELECT sum(tier) / 10 FROM " + JOINED + ")")
        .assertLaneOnTheWay("split-join");
  }

  @Test
  void conditionThatHoldsASubquery() {
    query("SELECT * FROM " + JOINED + " WHERE ts + tier > (SELECT min(credit) / 4 FROM accounts)")
        .assertLane("split-join");
  }

  @Test
  void generatorAndExpandAboveTheJoin() {
    query(
            "SELECT region, item, count(*) FROM %s LATERAL VIEW explode(sequence(0, quantity)) AS item GROUP BY ROLLUP (region, item)"
                .formatted(JOINED))
        .assertLane("split-join");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count(*), avg(total), bit_xor(order_id)",
        "min(coupon), max(region)",
        "count(DISTINCT ts), sum(total)",
        "count(DISTINCT ts), count(DISTINCT region)",
        "sum(total) FILTER (WHERE tier > quantity), max_by(ts, order_id)",
        "approx_count_distinct(ts), percentile_approx(ts, 0.5)"
      })
  void aggregateOnTheJoinKey(String functions) {
    query("SELECT customer_id, %s FROM %s GROUP BY customer_id".formatted(functions, JOINED))
        .assertLane("split-join");
  }

  @Test
  void distinctAboveTheJoin() {
    query("SELECT DISTINCT customer_id, quantity FROM " + JOINED).assertLane("split-join");
  }

  @Test
  void joinAboveAnAggregateAboveAJoin() {
    query(
            "SELECT * FROM (SELECT customer_id, sum(total) FROM %s GROUP BY customer_id) JOIN accounts USING (customer_id)"
                .formatted(JOINED))
        .assertLane("split-join", "aggregate");
  }

  @Test
  void manyHotKeys() {
    query("SELECT * FROM orders JOIN customers ON quantity = tier")
        .with("spark.sql.shuffle.partitions", 16)
        .assertLane();
  }

  @Test
  void partitionThatAqeHasAlreadySplit() {
    Differential join = query("SELECT * FROM " + JOINED).with(Shop.EAGER_AQE);
    join.assertLane("split-join");
    assertThat(join.stock().planText()).contains("skew=true");
  }

  @ParameterizedTest
  @CsvSource({
    "spark.sql.adaptive.skewJoin.enabled, false",
    "spark.sql.adaptive.forceOptimizeSkewedJoin, true",
    "spark.sql.adaptive.coalescePartitions.enabled, false",
    "spark.sql.codegen.wholeStage, false"
  })
  void underOtherSettings(String setting, String value) {
    query("SELECT customer_id, sum(total + tier) FROM " + JOINED + " GROUP BY customer_id")
        .with(Shop.EAGER_AQE)
        .with(setting, value)
        .assertLane("split-join");
  }
}
