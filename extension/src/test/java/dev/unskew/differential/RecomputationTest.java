package dev.unskew.differential;

import static dev.unskew.testing.Differential.query;

import dev.unskew.testing.Shop;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lane whose shuffles are lost halfway gives each row once all the same. */
@ExtendWith(Shop.class)
class RecomputationTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM customers FULL JOIN orders USING (customer_id)",
        "SELECT * FROM (SELECT /*+ COALESCE(1) */ * FROM orders) JOIN customers USING (customer_id)",
        "SELECT *, row_number() OVER w, lag(total) OVER w FROM orders WINDOW w AS (PARTITION BY customer_id ORDER BY ts, order_id)",
        "SELECT quantity, row_number() OVER (ORDER BY quantity) FROM orders",
        "SELECT order_id, sum(total) OVER (PARTITION BY customer_id) FROM orders",
        "SELECT customer_id, median(ts) FROM orders GROUP BY customer_id"
      })
  void everyOtherPartitionIsComputedFromRecomputedShuffles(String sql) {
    query(sql, spark -> inTwoHalves(spark, spark.sql(sql)))
        .against(spark -> spark.sql(sql))
        .assertLaneOnTheWay();
  }

  private static Dataset<Row> inTwoHalves(SparkSession spark, Dataset<Row> query) {
    JavaRDD<Row> rdd = query.javaRDD();
    List<Row> rows = new ArrayList<>();
    for (int half = 0; half < 2; half++) {
      int[] partitions =
          IntStream.iterate(half, i -> i < rdd.getNumPartitions(), i -> i + 2).toArray();
      List.of(rdd.collectPartitions(partitions)).forEach(rows::addAll);
      loseEveryShuffle();
    }
    return spark.createDataFrame(rows, query.schema());
  }

  private static void loseEveryShuffle() {
    var tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
    tracker.removeOutputsOnExecutor(SparkEnv.get().executorId());
  }
}
