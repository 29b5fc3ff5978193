package dev.unskew.differential;

import static dev.unskew.testing.Differential.query;
import static dev.unskew.testing.Shop.JOINED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.testing.Run;
import dev.unskew.testing.Shop;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows over a hot key, or over the whole table. */
@ExtendWith(Shop.class)
class WindowTest {
  private static final String BY_CUSTOMER = "PARTITION BY customer_id ";
  private static final String IN_SEQUENCE = "ORDER BY ts, order_id ";
  private static final String RANKS =
      "rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w";
  private static final String AGGREGATES =
      "sum(total) OVER w, avg(total) OVER w, count(coupon) OVER w, min(coupon) OVER w, max(ts) OVER w";
  private static final String VALUES =
      """
      first(total) OVER w, last(total) OVER w, nth_value(total, 50) OVER w,
      first(coupon, true) OVER w, last(coupon, true) OVER w, nth_value(coupon, 2) IGNORE NULLS OVER w
      """;

  static Stream<String> partitionings() {
    return Stream.of(BY_CUSTOMER, " ");
  }

  static Stream<String> rowFrames() {
    return Stream.of(
        "UNBOUNDED PRECEDING AND CURRENT ROW",
        "CURRENT ROW AND UNBOUNDED FOLLOWING",
        "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
        "UNBOUNDED PRECEDING AND 1 PRECEDING",
        "UNBOUNDED PRECEDING AND 2 FOLLOWING",
        "3 PRECEDING AND 2 FOLLOWING",
        "70 PRECEDING AND 60 PRECEDING");
  }

  private static Run assertLane(String functions, String window) {
    return query("SELECT order_id, %s FROM orders WINDOW w AS (%s)".formatted(functions, window))
        .assertLane("window");
  }

  @ParameterizedTest
  @MethodSource("partitionings")
  void rowNumberAndNtile(String partitioning) {
    assertLane(
        "row_number() OVER w, ntile(7) OVER w, ntile(500) OVER w", partitioning + IN_SEQUENCE);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        BY_CUSTOMER + "ORDER BY ts",
        BY_CUSTOMER + "ORDER BY ts DESC NULLS FIRST",
        BY_CUSTOMER + "ORDER BY quantity DESC, ts NULLS LAST",
        "ORDER BY coupon",
        "PARTITION BY quantity > 0, customer_id ORDER BY customer_id"
      })
  void ranksWithTies(String window) {
    assertLane(RANKS, window);
  }

  @Test
  void rowNumbersAmongTiesAreEachGivenOnce() {
    query(
            "SELECT customer_id, quantity, row_number() OVER (PARTITION BY customer_id ORDER BY quantity) FROM orders")
        .assertLane("window");
  }

  @ParameterizedTest
  @MethodSource("rowFrames")
  void aggregatesOverRows(String frame) {
    assertLane(AGGREGATES, BY_CUSTOMER + IN_SEQUENCE + "ROWS BETWEEN " + frame);
  }

  @ParameterizedTest
  @MethodSource("rowFrames")
  void firstLastAndNthValue(String frame) {
    assertLane(VALUES, BY_CUSTOMER + IN_SEQUENCE + "ROWS BETWEEN " + frame);
  }

  @ParameterizedTest
  @CsvSource({
    "ts, UNBOUNDED PRECEDING AND CURRENT ROW",
    "coupon DESC, UNBOUNDED PRECEDING AND CURRENT ROW",
    "quantity, CURRENT ROW AND UNBOUNDED FOLLOWING",
    "quantity, CURRENT ROW AND CURRENT ROW",
    "ts, 5 PRECEDING AND CURRENT ROW",
    "ts DESC, 3 PRECEDING AND 40 FOLLOWING",
    "total NULLS LAST, 20 FOLLOWING AND 30 FOLLOWING",
    "timestamp_seconds(ts), INTERVAL 10 SECONDS PRECEDING AND CURRENT ROW"
  })
  void aggregatesOverARange(String order, String frame) {
    assertLane(AGGREGATES, BY_CUSTOMER + "ORDER BY " + order + " RANGE BETWEEN " + frame);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        BY_CUSTOMER,
        " ",
        "PARTITION BY customer_id, coupon, customer_id",
        "PARTITION BY array(customer_id), named_struct('coupon', coupon)"
      })
  void totalsOfTheWholeKeyComeToTheRows(String partitioning) {
    Run run =
        assertLane(AGGREGATES + ", sum(total) OVER w AS again, sum(ts / 4D) OVER w", partitioning);
    assertThat(run.planText()).contains("back to the slices").doesNotContain("RangeWindow");
  }

  @ParameterizedTest
  @MethodSource("partitionings")
  void totalsInGeneratedCode(String partitioning) {
    assertLane("count(*) OVER w, bool_or(ts > 58) OVER w", partitioning);
  }

  @Test
  void totalOfRowsWithoutColumns() {
    query("SELECT count(*) OVER () FROM orders").assertLane("window");
  }

  @Test
  void totalsByManyKeysInOneStage() {
    String totals =
        IntStream.range(2, 8)
            .mapToObj("sum(ts) OVER (PARTITION BY customer_id, order_id %% %d)"::formatted)
            .collect(Collectors.joining(", "));
    query(
            "SELECT order_id, %s FROM (SELECT /*+ REPARTITION(customer_id) */ * FROM orders)"
                .formatted(totals))
        .assertLane("window");
  }

  @Test
  void totalsOfAKeyThatEqualsWithOtherBytes() {
    assertLane("count(*) OVER w", "PARTITION BY IF(ts % 2 = 0, 0D, -0D) * (customer_id % 7)");
  }

  @Test
  void shareOfTheTotalFeedsARank() {
    query(
            """
            SELECT order_id, share, rank() OVER (PARTITION BY customer_id ORDER BY share)
            FROM (SELECT *, total / sum(total) OVER (PARTITION BY customer_id) AS share FROM orders)
            """)
        .assertLane("window");
  }

  @ParameterizedTest
  @ValueSource(strings = {BY_CUSTOMER, BY_CUSTOMER + IN_SEQUENCE})
  void aggregatesWithOpaqueBuffers(String window) {
    assertLane(
        "approx_count_distinct(ts) OVER w, percentile(ts, 0.3) OVER w, array_sort(collect_set(quantity) OVER w)",
        window);
  }

  @Test
  void runningListKeepsItsOrder() {
    assertLane("collect_list(quantity) OVER w", BY_CUSTOMER + IN_SEQUENCE);
  }

  @Test
  void movingAverageOfDoublesIsExact() {
    assertLane("avg(ts / 7D) OVER w", IN_SEQUENCE + "ROWS 4 PRECEDING");
  }

  @ParameterizedTest
  @MethodSource("partitionings")
  void lagAndLeadNearAndFar(String partitioning) {
    assertLane(
        "lag(total) OVER w, lead(total, 2, -1) OVER w, lag(ts, 90, quantity) OVER w, lead(ts, 0) OVER w",
        partitioning + IN_SEQUENCE);
  }

  @Test
  void lagAndLeadThatIgnoreNulls() {
    assertLane(
        "lag(coupon) IGNORE NULLS OVER w, lead(coupon, 2) IGNORE NULLS OVER w",
        BY_CUSTOMER + IN_SEQUENCE);
  }

  @Test
  void severalWindowsInOneStage() {
    assertLane(
        "row_number() OVER w, rank() OVER (PARTITION BY customer_id ORDER BY total DESC), count(*) OVER (PARTITION BY customer_id, quantity)",
        BY_CUSTOMER + IN_SEQUENCE);
  }

  @Test
  void sessionsWhereOneWindowFeedsTheNext() {
    query(
            """
            SELECT order_id, sum(starts) OVER (PARTITION BY customer_id ORDER BY ts, order_id)
            FROM (SELECT *, IF(ts - lag(ts) OVER (PARTITION BY customer_id ORDER BY ts, order_id) <= 1, 0, 1) AS starts FROM orders)
            """)
        .assertLane("window");
  }

  @Test
  void windowAboveASkewedJoin() {
    query("SELECT *, rank() OVER (PARTITION BY customer_id ORDER BY ts, tier) FROM " + JOINED)
        .assertLane("split-join", "window");
  }

  @Test
  void joinAndAggregateAboveAWindow() {
    query(
            """
            SELECT customer_id, sum(place * credit)
            FROM (SELECT *, rank() OVER (PARTITION BY customer_id ORDER BY ts) AS place FROM orders)
            JOIN accounts USING (customer_id) GROUP BY customer_id
            """)
        .assertLane("window", "split-join", "aggregate");
  }

  @Test
  void topRowsOfEachKeyAreStillTrimmedBeforeTheShuffle() {
    Run run =
        query(
                "SELECT * FROM (SELECT *, row_number() OVER (%s) AS nth FROM orders) WHERE nth <= 2"
                    .formatted(BY_CUSTOMER + IN_SEQUENCE))
            .assertLaneOrReason();
    assertThat(run.planText()).containsPattern("WindowGroupLimit .* Partial");
  }
}
