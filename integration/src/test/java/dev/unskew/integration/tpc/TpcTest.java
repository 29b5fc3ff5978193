package dev.unskew.integration.tpc;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.unskew.bench.tpc.Suite;
import dev.unskew.testing.Differential;
import dev.unskew.testing.Run;
import dev.unskew.testing.TestSpark;
import java.io.IOException;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalog.Table;
import org.apache.spark.sql.types.DoubleType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Every TPC-DS and TPC-H query: the same answer with lanes forced, and the same plan without. */
class TpcTest {
  private static final double SCALE = Double.parseDouble(System.getProperty("tpcScale", "0.01"));

  private int answered;
  private int forcedLanes;
  private int samePlans;

  @AfterAll
  static void dropTables() {
    TestSpark.stop();
  }

  @TestFactory
  Stream<DynamicTest> tpcds() throws IOException {
    return tests(Suite.TPCDS);
  }

  @TestFactory
  Stream<DynamicTest> tpch() throws IOException {
    return tests(Suite.TPCH);
  }

  private Stream<DynamicTest> tests(Suite suite) throws IOException {
    TestSpark.stop();
    suite.register(TestSpark.session(), SCALE);
    if (suite == Suite.TPCDS) {
      trimDimensions();
    }
    for (Table table : TestSpark.session().catalog().listTables().collectAsList()) {
      TestSpark.session()
          .table(table.name())
          .localCheckpoint()
          .createOrReplaceTempView(table.name());
    }
    Map<String, String> queries = suite.queries();
    return Stream.concat(
        queries.entrySet().stream()
            .map(query -> dynamicTest(query.getKey(), () -> check(query.getValue()))),
        Stream.of(dynamicTest("most had a lane", () -> count(suite, queries.size()))));
  }

  /**
   * These do not shrink with the scale, and joining their unused rows would take most of the time.
   */
  private static void trimDimensions() {
    Map.of(
            "date_dim", "d_year BETWEEN 1998 AND 2003",
            "time_dim",
                "t_time_sk IN (SELECT ss_sold_time_sk FROM store_sales UNION SELECT ws_sold_time_sk FROM web_sales)",
            "customer_demographics",
                "cd_demo_sk IN (SELECT c_current_cdemo_sk FROM customer UNION SELECT ss_cdemo_sk FROM store_sales UNION SELECT cs_bill_cdemo_sk FROM catalog_sales)")
        .forEach((table, filter) ->
            TestSpark.session()
                .sql("SELECT * FROM " + table + " WHERE " + filter)
                .repartition(TestSpark.MAP_TASKS)
                .localCheckpoint()
                .createOrReplaceTempView(table));
  }

  private void check(String sql) {
    Differential query = differential(sql);
    Run forced = query.assertSameRows();
    answered += forced.rows().isEmpty() ? 0 : 1;
    forcedLanes += forced.rules().isEmpty() ? 0 : 1;
    if (query.unforced().assertSameRows().rules().isEmpty()) {
      // AQE's plan can depend on which stage ends first, so stock Spark's may vary too.
      for (int tries = 1; tries < 10 && !query.hadSamePlan(); tries++) {
        query = differential(sql).unforced();
        query.assertSameRows();
      }
      assertThat(query.hadSamePlan()).as("Spark's plan for %s", sql).isTrue();
      samePlans++;
    }
  }

  private static Differential differential(String sql) {
    // Some queries divide by sums that are zero at this scale.
    return Differential.query(sql, spark -> withoutLastBits(spark.sql(sql)))
        .with("spark.sql.ansi.enabled", false);
  }

  private void count(Suite suite, int queries) {
    System.out.printf(
        "%s at scale %s: of %d queries, %d returned rows, %d had a lane when forced, and %d kept Spark's plan at the defaults%n",
        suite, SCALE, queries, answered, forcedLanes, samePlans);
    assertThat(forcedLanes).isGreaterThan(queries / 2);
    assertThat(samePlans).isGreaterThan(queries * 9 / 10);
  }

  /** Spark itself does not repeat the last bits of a floating-point aggregate. */
  private static Dataset<Row> withoutLastBits(Dataset<Row> query) {
    // By position: a result's names may repeat.
    Dataset<Row> numbered =
        query.toDF(
            IntStream.range(0, query.columns().length)
                .mapToObj(i -> "c" + i)
                .toArray(String[]::new));
    return numbered.select(
        Stream.of(numbered.schema().fields())
            .map(field ->
                field.dataType() instanceof DoubleType
                    ? col(field.name()).cast("float")
                    : col(field.name()))
            .toArray(Column[]::new));
  }
}
