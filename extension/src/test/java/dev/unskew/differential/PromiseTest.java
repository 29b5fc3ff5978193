package dev.unskew.differential;

import static dev.unskew.testing.Differential.query;
import static dev.unskew.testing.Shop.JOINED;
import static org.apache.spark.sql.functions.col;

import dev.unskew.testing.Shop;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.function.MapGroupsFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Parents that rely on their child's partitioning or order, with no exchange to show it. */
@ExtendWith(Shop.class)
class PromiseTest {
  private static final String NUMBERED =
      "(SELECT order_id, ts, row_number() OVER (ORDER BY ts, order_id) AS nth FROM orders)";
  private static final String NUMBERED_BY_CUSTOMER =
      "(SELECT *, row_number() OVER (PARTITION BY customer_id ORDER BY ts, order_id) AS nth FROM orders)";

  /** Each key of a task, how many of its rows the task has, and whether the task is sorted. */
  private static final MapPartitionsFunction<Row, String> DESCRIBE_KEYS =
      rows -> {
        List<Integer> keys = new ArrayList<>();
        rows.forEachRemaining(row -> keys.add(row.getInt(0)));
        boolean sorted = keys.equals(keys.stream().sorted().toList());
        return keys.stream()
            .distinct()
            .map(key -> key + ": " + Collections.frequency(keys, key) + ", sorted " + sorted)
            .iterator();
      };

  @Test
  void globalAggregateAboveAnUnpartitionedWindowGivesOneRow() {
    query("SELECT count(*), max(nth) FROM " + NUMBERED).assertLane("window");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT customer_id, collect_list(order_id) FROM (SELECT * FROM orders ORDER BY ts, order_id) GROUP BY 1",
        "SELECT order_id, last(ts) OVER (PARTITION BY customer_id) FROM (SELECT * FROM orders ORDER BY ts, order_id)"
      })
  void functionsThatFollowASortBeforeTheShuffle(String sql) {
    query(sql).assertDeclined("relies-on-order");
  }

  @Test
  void aSortBeforeTheShuffleDoesNotStopAWindowThatIgnoresIt() {
    query(
            "SELECT order_id, max(ts) OVER (PARTITION BY customer_id) FROM (SELECT * FROM orders ORDER BY ts, order_id)")
        .assertLane("window");
  }

  @Test
  void groupingAboveAnUnpartitionedWindow() {
    query("SELECT ts % 3, sum(nth) FROM " + NUMBERED + " GROUP BY 1").assertLane("window");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ORDER BY ts, order_id",
        "ORDER BY nth DESC",
        "ORDER BY ts, order_id LIMIT 3 OFFSET 2",
        "ORDER BY ts, order_id OFFSET 200",
        "WHERE nth % 2 = 0 LIMIT 3 OFFSET 2"
      })
  void orderAndLimitAboveAnUnpartitionedWindow(String clause) {
    query("SELECT * FROM " + NUMBERED + " " + clause).ordered().assertLaneOrReason();
  }

  @Test
  void limitInsideTheQueryAboveAnUnpartitionedWindow() {
    query(
            "SELECT sum(nth), count(*) FROM (SELECT * FROM "
                + NUMBERED
                + " WHERE nth % 2 = 0 LIMIT 90)")
        .assertLaneOrReason();
  }

  @Test
  void topRowsAboveAJoinThatIsAlreadySorted() {
    query("SELECT customer_id FROM " + JOINED + " ORDER BY customer_id LIMIT 200")
        .ordered()
        .assertLaneOrReason();
  }

  @Test
  void aggregatesThatFollowRowOrderAboveAWindow() {
    query(
            "SELECT customer_id, first(nth), last(nth), collect_list(nth) FROM %s GROUP BY customer_id"
                .formatted(NUMBERED_BY_CUSTOMER))
        .assertLaneOrReason();
  }

  @Test
  void unionOfJoinsBelowAGroupingOnTheirKey() {
    query(
            """
            SELECT customer_id, count(*) FROM (
              SELECT customer_id FROM orders JOIN customers USING (customer_id)
              UNION ALL SELECT customer_id FROM orders JOIN accounts USING (customer_id))
            GROUP BY customer_id
            """)
        .assertLaneOrReason();
  }

  @Test
  void userCodeAfterARepartitionSeesEachKeyWholeAndSorted() {
    assertEachKeyArrivesWholeAndSorted(
        joined -> joined.repartition(col("customer_id")).sortWithinPartitions("customer_id"));
  }

  @Test
  void userCodeAfterANumberedRepartitionSeesEachKeyWholeAndSorted() {
    assertEachKeyArrivesWholeAndSorted(
        joined -> joined.repartition(4, col("customer_id")).sortWithinPartitions("customer_id"));
  }

  @Test
  void sortByAJoinKeyThatHoldsASubquery() {
    String key = "o.customer_id + (SELECT min(customer_id) FROM accounts)";
    query(
            "mapPartitions above a sort that the join satisfies",
            spark ->
                spark
                    .sql(
                        "SELECT o.*, c.* FROM (SELECT customer_id, ts FROM orders) o JOIN customers c ON %s = c.customer_id SORT BY %s"
                            .formatted(key, key))
                    .mapPartitions(DESCRIBE_KEYS, Encoders.STRING())
                    .toDF())
        .assertLaneOrReason();
  }

  @Test
  void rddAfterARepartitionSeesEachKeyWhole() {
    query(
            "the RDD of a repartitioned join",
            spark -> {
              var sizes =
                  spark
                      .sql("SELECT customer_id, ts FROM " + JOINED)
                      .repartition(col("customer_id"))
                      .javaRDD()
                      .filter(row -> row.getInt(0) == 7)
                      .glom()
                      .map(List::size)
                      .filter(size -> size > 0);
              return spark.createDataset(sizes.collect(), Encoders.INT()).toDF();
            })
        .assertSameRows();
  }

  @Test
  void groupFunctionSeesItsWholeGroup() {
    MapGroupsFunction<Integer, Row, String> size =
        (key, rows) -> {
          List<Row> group = new ArrayList<>();
          rows.forEachRemaining(group::add);
          return key + ": " + group.size();
        };
    query(
            "mapGroups above a join",
            spark ->
                spark
                    .sql("SELECT customer_id, ts FROM " + JOINED)
                    .groupBy("customer_id")
                    .as(
                        Encoders.INT(),
                        Encoders.row(spark.sql("SELECT customer_id, ts FROM orders").schema()))
                    .mapGroups(size, Encoders.STRING())
                    .toDF())
        .assertLaneOrReason();
  }

  private static void assertEachKeyArrivesWholeAndSorted(UnaryOperator<Dataset<Row>> arrange) {
    query(
            "mapPartitions above a rearranged join",
            spark ->
                arrange
                    .apply(spark.sql("SELECT customer_id, ts FROM " + JOINED))
                    .mapPartitions(DESCRIBE_KEYS, Encoders.STRING())
                    .toDF())
        .assertLaneOrReason();
  }
}
