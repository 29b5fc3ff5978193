package dev.unskew.differential;

import static dev.unskew.testing.Differential.query;
import static dev.unskew.testing.Shop.JOINED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.testing.RowText;
import dev.unskew.testing.Run;
import dev.unskew.testing.Shop;
import dev.unskew.testing.TestSpark;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Values that follow the layout of tasks, and work that must not be done twice. */
@ExtendWith(Shop.class)
class NondeterminismTest {
  @BeforeAll
  static void registerDice() {
    UDF0<Long> dice = () -> ThreadLocalRandom.current().nextLong();
    TestSpark.session()
        .udf()
        .register("dice", functions.udf(dice, DataTypes.LongType).asNondeterministic());
  }

  @ParameterizedTest
  @ValueSource(strings = {"rand(1)", "spark_partition_id()", "monotonically_increasing_id()"})
  void belowTheShuffleNothingMoves(String function) {
    query(
            "SELECT * FROM (SELECT *, %s FROM orders) JOIN customers USING (customer_id)"
                .formatted(function))
        .assertLaneOrReason();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rand(1)", "uuid()", "monotonically_increasing_id()"})
  void aboveTheJoinEachRowStillGetsItsOwnValue(String function) {
    Run run = forced("SELECT %s AS token FROM %s".formatted(function, JOINED));
    assertThat(run.column("token")).isNotEmpty().doesNotHaveDuplicates();
  }

  @Test
  void partitionIdAboveTheJoinNamesTheTaskThatRanIt() {
    Run run = forced("SELECT spark_partition_id() AS task FROM " + JOINED);
    assertThat(run.<Integer>column("task")).as("collected task by task").isNotEmpty().isSorted();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rand(1)", "dice()", "monotonically_increasing_id()"})
  void lightSideIsNotDrawnAgainForEachSlice(String function) {
    query(
            """
            SELECT customer_id, size(collect_set(token)) FROM orders
            JOIN (SELECT customer_id, %s AS token FROM (SELECT DISTINCT customer_id FROM customers)) USING (customer_id)
            GROUP BY customer_id
            """
                .formatted(function))
        .assertLaneOrReason();
  }

  @Test
  void everyPassOfAWindowSeesTheSameRandomOrder() {
    query(
            "SELECT customer_id, row_number() OVER (PARTITION BY customer_id ORDER BY dice()) FROM "
                + JOINED)
        .assertLaneOrReason();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM light FULL JOIN heavy USING (customer_id)",
        "SELECT *, rank() OVER (PARTITION BY customer_id ORDER BY ts) FROM heavy JOIN light USING (customer_id)"
      })
  @SuppressWarnings("GuardedBy") // observedMetrics() takes that lock itself.
  void observedMetricsCountEachRowOnce(String sql) {
    query(
            "observe() on both inputs of " + sql,
            spark -> {
              Column rows = functions.expr("count(*) AS rows");
              spark.table("orders").observe("heavy", rows).createOrReplaceTempView("heavy");
              // Above an aggregate, the observation shares a stage with the join.
              spark
                  .sql("SELECT DISTINCT customer_id FROM customers")
                  .observe("light", rows)
                  .createOrReplaceTempView("light");
              Dataset<Row> query = spark.sql(sql);
              int rowCount = query.collectAsList().size();
              String metrics = RowText.of(query.queryExecution().observedMetrics());
              return spark
                  .range(1)
                  .select(functions.lit(rowCount + " rows, " + metrics).as("seen"));
            })
        .assertLaneOrReason();
  }

  /** For results that stock Spark itself would not repeat under another layout of tasks. */
  private static Run forced(String sql) {
    Run run = Run.of(spark -> spark.sql(sql), Map.of("spark.unskew.testing.force", "true"));
    assertThat(run.failure()).isNull();
    assertThat(run.decisions()).isNotEmpty();
    return run;
  }
}
