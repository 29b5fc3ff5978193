package dev.unskew.differential;

import static dev.unskew.testing.Differential.query;
import static dev.unskew.testing.Shop.JOINED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.testing.Differential;
import dev.unskew.testing.Run;
import dev.unskew.testing.Shop;
import dev.unskew.testing.TestSpark;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sums whose value, type or failure could depend on how their terms are grouped. */
@ExtendWith(Shop.class)
class ArithmeticTest {
  private static final String ANSI = "spark.sql.ansi.enabled";
  private static final String MAX = Long.MAX_VALUE + "L";
  private static final String HUGE_DECIMAL = "CAST('6e37' AS DECIMAL(38, 0))";
  private static final String GROUPED =
      "SELECT customer_id, sum(term) FROM terms JOIN accounts USING (customer_id) GROUP BY customer_id";
  private static final String RUNNING =
      "SELECT id, sum(term) OVER (PARTITION BY customer_id ORDER BY id) FROM terms";
  private static final String TOTAL =
      "SELECT id, sum(term) OVER (PARTITION BY customer_id) FROM terms";

  /** Gives customer 7 120 rows, whose terms repeat this cycle. */
  private static Differential over(String cycle, String sql) {
    TestSpark.table(
        "terms",
        "SELECT id, 7 AS customer_id, cycle[int(id) %% size(cycle)] AS term FROM range(120), (SELECT array(%s) AS cycle)"
            .formatted(cycle),
        TestSpark.MAP_TASKS);
    return query(sql);
  }

  @Test
  void groupedSumOfAlternatingExtremesDoesNotOverflow() {
    over(MAX + ", -" + MAX, GROUPED).with(ANSI, true).assertLane("aggregate");
  }

  @Test
  void runningSumDoesNotOverflowWhereOnlyARangeOfItsTermsWould() {
    over(
            "-%1$s, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, %1$s, %1$s, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -%1$s"
                .formatted(MAX),
            RUNNING)
        .with(ANSI, true)
        .assertLaneOrReason();
  }

  @ParameterizedTest
  @ValueSource(strings = {GROUPED, RUNNING, TOTAL})
  void overflowOfTheTotalAloneFailsUnderAnsi(String sql) {
    over(MAX + " DIV 100", sql).with(ANSI, true).assertBothFail("ARITHMETIC_OVERFLOW");
  }

  @ParameterizedTest
  @ValueSource(strings = {GROUPED, RUNNING, TOTAL})
  void overflowWrapsAroundWithoutAnsi(String sql) {
    over(MAX + " DIV 10", sql).with(ANSI, false).assertLane();
  }

  @Test
  void decimalSumKeepsItsType() {
    Run run =
        query("SELECT sum(total) FROM %s GROUP BY customer_id".formatted(JOINED))
            .assertLane("aggregate");
    assertThat(run.schema().apply(0).dataType()).isEqualTo(DataTypes.createDecimalType(20, 2));
  }

  @ParameterizedTest
  @ValueSource(strings = {GROUPED, RUNNING, TOTAL})
  void decimalOverflowInOneSliceIsNullWithoutAnsi(String sql) {
    over("1", sql.replace("sum(term)", "sum(IF(id IN (50, 51), %s, term))".formatted(HUGE_DECIMAL)))
        .with(ANSI, false)
        .assertLane();
  }

  @Test
  void runningSumOfDoublesIsLeftAlone() {
    over("1e16, 1D, -1e16, 1D", RUNNING).assertDeclined("floating-point-order");
  }

  @Test
  void runningSumOfDoublesIsSplitOnRequest() {
    over("0.5D, 1D, -8D", RUNNING)
        .with("spark.unskew.reorderFloatingPoint", true)
        .assertLane("window");
  }
}
