package dev.unskew.differential;

import static dev.unskew.testing.Differential.query;
import static dev.unskew.testing.Shop.JOINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unskew.testing.Run;
import dev.unskew.testing.Shop;
import dev.unskew.testing.TestSpark;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Explosions, broadcast joins, and hot rows that no range of map outputs can cut. */
@ExtendWith(Shop.class)
class HardJoinTest {
  @Test
  void selfJoinOnACommonKey() {
    query(
            "SELECT a.order_id, b.order_id FROM orders a JOIN orders b ON a.customer_id = b.customer_id AND a.ts < b.ts - 40")
        .assertLane("grid-join");
  }

  @Test
  void twoHopsThroughACelebrity() {
    TestSpark.view(
        "follows",
        "SELECT IF(id % 3 = 0, 0, id % 50) AS follower, IF(id % 3 = 1, 0, id % 47) AS followed FROM range(0, 200, 1, 3)");
    query("SELECT a.follower, b.followed FROM follows a JOIN follows b ON a.followed = b.follower")
        .assertLane("grid-join");
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT", "SEMI", "ANTI"})
  void equalityAndRangeWhereOneKeyHasManyPeriods(String type) {
    TestSpark.view(
        "periods",
        "SELECT int(IF(id % 2 = 0, 7, id)) AS customer_id, id / 4 AS starts, id / 4 + 0.5 AS ends FROM range(0, 200, 1, 3)");
    query(
            "SELECT * FROM orders o %s JOIN periods p ON o.customer_id = p.customer_id AND ts >= starts AND ts < ends"
                .formatted(type))
        .assertLane();
  }

  @Test
  void innerMergeStreamsTheLargerKeyWhicheverSideItIsOn() {
    // The order is asked for, so the join cannot hash.
    Run run =
        query(
                "SELECT * FROM accounts a JOIN orders o ON a.customer_id = o.customer_id SORT BY a.customer_id")
            .assertLane("split-join");
    assertThat(run.operators())
        .filteredOn(SortMergeJoinExec.class::isInstance)
        .anyMatch(join ->
            ((SortMergeJoinExec) join).left().schema().getFieldIndex("order_id").isDefined());
  }

  @Test
  void aggregateAboveAnExplosion() {
    query(
            "SELECT customer_id, count(*), sum(a.ts * b.quantity) FROM orders a JOIN orders b USING (customer_id) GROUP BY customer_id")
        .assertLane("grid-join", "aggregate");
  }

  @Test
  void broadcastJoinAboveASkewedJoin() {
    query(
            "SELECT /*+ BROADCAST(a) */ * FROM %s LEFT JOIN accounts a ON credit = (ts + tier) * 100"
                .formatted(JOINED))
        .assertLane("split-join", "broadcast-join");
  }

  @Test
  void broadcastJoinThatStreamsALopsidedShuffle() {
    query(
            """
            SELECT /*+ BROADCAST(c) */ o.customer_id, region, sum(total)
            FROM (SELECT /*+ REPARTITION(customer_id) */ * FROM orders) o JOIN customers c ON quantity = tier
            GROUP BY o.customer_id, region
            """)
        .assertLane("broadcast-join");
  }

  @Test
  void joinThatAqeTurnsIntoABroadcastJoin() {
    Run run =
        query("SELECT * FROM " + JOINED)
            .with("spark.sql.adaptive.autoBroadcastJoinThreshold", "4KB")
            .with("spark.sql.adaptive.localShuffleReader.enabled", false)
            .assertLane("broadcast-join");
    assertThat(run.planText()).contains("BroadcastHashJoin");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"sorted JOIN customers", "customers LEFT JOIN sorted", "sorted a JOIN sorted b"})
  void hotRowsFromOneMapTask(String join) {
    TestSpark.table("sorted", "SELECT customer_id, ts FROM orders ORDER BY customer_id", 1);
    query("SELECT * FROM " + join + " USING (customer_id)").assertLane("split-block");
  }

  @Test
  void scalarSubqueryStillFailsOnASecondRow() {
    assumeTrue(TestSpark.isAtLeast(4, 0), "Spark 3.5 has no left single join");
    query(
            """
            SELECT (SELECT order_id FROM orders o WHERE o.customer_id = a.customer_id AND order_id IN (0, 280))
            FROM accounts a
            """)
        .assertBothFail("SCALAR_SUBQUERY_TOO_MANY_ROWS");
  }
}
