package dev.unskew.differential;

import static dev.unskew.testing.Differential.query;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.testing.Run;
import dev.unskew.testing.Shop;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins that must emit each row of their light side once, however the hot side is cut. */
@ExtendWith(Shop.class)
class PreservedJoinTest {
  @ParameterizedTest
  @CsvSource({
    "MERGE, customers c LEFT JOIN orders o, =",
    "MERGE, orders o RIGHT JOIN customers c, =",
    "MERGE, customers c FULL JOIN orders o, =",
    "MERGE, orders o FULL JOIN customers c, =",
    "MERGE, customers c SEMI JOIN orders o, =",
    "MERGE, customers c ANTI JOIN orders o, =",
    "MERGE, customers c FULL JOIN orders o, <=>",
    "MERGE, customers c ANTI JOIN orders o, <=>",
    "SHUFFLE_HASH, customers c LEFT JOIN orders o, =",
    "SHUFFLE_HASH, orders o FULL JOIN customers c, <=>"
  })
  void everyJoinTypeWithAnExtraCondition(String hint, String join, String equals) {
    query(
            "SELECT /*+ %s(c) */ * FROM %s ON o.customer_id %s c.customer_id AND o.quantity >= c.tier"
                .formatted(hint, join, equals))
        .assertLane("preserved-join");
  }

  @ParameterizedTest
  @ValueSource(strings = {"LEFT", "FULL", "SEMI", "ANTI"})
  void withNoExtraCondition(String type) {
    query("SELECT * FROM customers " + type + " JOIN orders USING (customer_id)")
        .assertLane("preserved-join");
  }

  @Test
  void existenceJoin() {
    query(
            """
            SELECT *, EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.customer_id AND quantity >= tier)
            FROM customers c
            """)
        .assertLane("preserved-join");
  }

  @Test
  void identicalUnmatchedRowsOfTheHotKeyEachAppearOnce() {
    Run run =
        query(
                """
                SELECT region FROM customers c LEFT JOIN orders o ON c.customer_id = o.customer_id AND quantity > tier
                WHERE region = 'twin' OR order_id < 0
                """)
            .assertLane("preserved-join");
    assertThat(run.column("region")).isEqualTo(List.of("twin", "twin"));
  }

  @Test
  void rowThatOnlyTheLastSliceMatches() {
    query(
            "SELECT * FROM customers c LEFT JOIN orders o ON c.customer_id = o.customer_id AND order_id = 283 + tier")
        .assertLane("preserved-join");
  }

  @Test
  void lightRowsThatHoldMaps() {
    query(
            """
            SELECT * FROM (SELECT customer_id, map(region, array(tier)) AS facts FROM customers) c
            LEFT JOIN orders o ON c.customer_id = o.customer_id AND quantity >= facts['twin'][0]
            """)
        .assertLane("preserved-join");
  }

  @Test
  void fullJoinHotOnBothSides() {
    query(
            """
            SELECT a.order_id, b.order_id FROM orders a
            FULL JOIN orders b ON a.customer_id = b.customer_id AND a.ts = b.ts + b.quantity * a.quantity + 1
            """)
        .assertLane();
  }

  @Test
  void slowlyChangingDimensionWhereHalfTheSourceHasNoKey() {
    query(
            """
            SELECT * FROM accounts FULL JOIN (SELECT IF(order_id % 2 = 0, order_id, NULL) AS merge_key, total FROM orders)
            ON customer_id = merge_key AND credit > 500
            """)
        .assertLane("preserved-join");
  }

  @Test
  void aggregateOnTheKeyCountsUnmatchedRows() {
    query(
            """
            SELECT c.customer_id, count(*), count(order_id) FROM customers c
            LEFT JOIN orders o ON c.customer_id = o.customer_id AND quantity > tier GROUP BY c.customer_id
            """)
        .assertLane("preserved-join", "aggregate");
  }

  @Test
  void chainOfOuterJoins() {
    query(
            "SELECT * FROM accounts LEFT JOIN (SELECT * FROM customers LEFT JOIN orders USING (customer_id)) USING (customer_id)")
        .assertLane("preserved-join");
  }

  @ParameterizedTest
  @ValueSource(strings = {"INTERSECT", "EXCEPT"})
  void setOperation(String operation) {
    query(
            "SELECT customer_id, tier FROM customers %s SELECT customer_id, quantity FROM orders"
                .formatted(operation))
        .assertLane();
  }

  @Test
  void correlatedNotInKeepsItsNullRules() {
    query(
            "SELECT * FROM customers c WHERE tier NOT IN (SELECT ts FROM orders o WHERE o.customer_id = c.customer_id)")
        .assertLane("preserved-join");
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "customer_id > 10", "tier < 0"})
  void notInSeesTheWholeRightSideWithANullWithoutAndEmpty(String filter) {
    query(
            """
            SELECT * FROM (SELECT order_id, credit DIV 100 AS wanted FROM orders LEFT JOIN accounts USING (customer_id) WHERE hash(credit, ts) <> 0)
            WHERE wanted NOT IN (SELECT bigint(customer_id) FROM customers WHERE %s)
            """
                .formatted(filter))
        .assertSameRows();
  }
}
