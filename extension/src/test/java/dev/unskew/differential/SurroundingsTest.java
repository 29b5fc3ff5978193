package dev.unskew.differential;

import static dev.unskew.testing.Differential.query;
import static dev.unskew.testing.Shop.JOINED;
import static dev.unskew.testing.TestSpark.session;
import static org.apache.spark.sql.functions.count;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.testing.Differential;
import dev.unskew.testing.Run;
import dev.unskew.testing.Shop;
import dev.unskew.testing.TestSpark;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark's other features beside a lane: caches, buckets, pruning, reuse, limits and streams. */
@ExtendWith(Shop.class)
class SurroundingsTest {
  @AfterEach
  void clearCache() {
    session().catalog().clearCache();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void cachedJoinThenGroupedByItsKey(boolean mayChangePartitioning) {
    query(
            "a cached join, grouped",
            spark -> {
              clearCache();
              Dataset<Row> cached = spark.sql("SELECT * FROM " + JOINED).cache();
              cached.count();
              return cached.groupBy("customer_id").count();
            })
        .with("spark.sql.optimizer.canChangeCachedPlanOutputPartitioning", mayChangePartitioning)
        .assertSameRows();
  }

  @Test
  void joinOfACachedTable() {
    session().table("orders").cache().count();
    query("SELECT * FROM " + JOINED).assertLane("split-join");
  }

  @Test
  void checkpointedJoinThenGroupedByItsKey() {
    query(
            "a checkpointed join, grouped",
            spark ->
                spark
                    .sql("SELECT * FROM " + JOINED)
                    .localCheckpoint()
                    .groupBy("customer_id")
                    .count())
        .assertLaneOrReason();
  }

  @Test
  void joinWithABucketedTable() {
    session().table("customers").write().bucketBy(4, "customer_id").saveAsTable("bucketed");
    query(
            "SELECT customer_id, sum(tier * ts) FROM orders JOIN bucketed USING (customer_id) GROUP BY customer_id")
        .assertLaneOrReason();
  }

  @Test
  void partitionPruningReadsNoMorePartitions() {
    session().table("orders").write().partitionBy("quantity").saveAsTable("partitioned");
    Differential pruned =
        query(
            """
            SELECT /*+ BROADCAST(a) */ * FROM partitioned p
            JOIN accounts a ON p.quantity = a.customer_id AND a.credit < 400
            JOIN customers c ON p.customer_id = c.customer_id
            """);
    Run run = pruned.assertLane("split-join");
    assertThat(partitionsRead(run)).isEqualTo(partitionsRead(pruned.stock())).isEqualTo(2);
  }

  @Test
  void identicalBranchesStillShareTheirShuffles() {
    Differential twice =
        query(
            """
            WITH sums AS (SELECT b.id % 3 AS bucket, sum(a.id) FROM range(0, 300, 1, 3) a JOIN range(9) b ON a.id % 2 = b.id GROUP BY 1)
            SELECT * FROM sums UNION ALL SELECT * FROM sums
            """);
    Run run = twice.assertLane("split-join");
    assertThat(List.of(twice.stock(), run))
        .allSatisfy(each ->
            assertThat(each.planText())
                .containsPattern("ReusedExchange .*hashpartitioning\\(_groupingexpression"));
  }

  @Test
  void branchesThatDifferInOneParameterAreNotMerged() {
    String branch =
        "SELECT quantity, sum(earlier) FROM (SELECT quantity, lag(ts, %d) OVER (PARTITION BY customer_id ORDER BY order_id) AS earlier FROM orders) GROUP BY quantity";
    query(branch.formatted(1) + " UNION ALL " + branch.formatted(2)).assertLane("window");
  }

  @Test
  void limitThatCanStopEarlyKeepsSparksPlan() {
    query("SELECT customer_id FROM " + JOINED + " LIMIT 21").assertSamePlan();
  }

  @Test
  void limitAboveAShuffleLeavesTheJoinItsLane() {
    query("SELECT region, sum(total) FROM " + JOINED + " GROUP BY region LIMIT 21")
        .assertLane("split-join");
  }

  @Test
  void sortedSourceWithRenamedColumnsAndNoSkew() {
    query(
            "SELECT * FROM (SELECT id AS k, id % 3 AS n FROM range(0, 60, 1, 2)) FULL JOIN (SELECT id AS k FROM range(0, 9, 1, 2)) USING (k)")
        .unforced()
        .assertSamePlan();
  }

  @Test
  void renamedKeyThatAnUnknownOperatorNeedsSorted() {
    String renamed = "SELECT customer_id AS buyer, customer_id AS payer, total FROM " + JOINED;
    query(
            renamed,
            spark -> spark.sql(renamed).sortWithinPartitions("buyer").observe("seen", count("*")))
        .assertLane("split-join");
  }

  @Test
  void withoutAdaptiveExecution() {
    query("SELECT * FROM " + JOINED).with("spark.sql.adaptive.enabled", false).assertSamePlan();
  }

  @Test
  void joinInsideForeachBatch() {
    String source = TestSpark.scratchFolder().toString();
    session().table("orders").write().parquet(source);
    List<Boolean> lanes = new ArrayList<>();
    query("foreachBatch", spark -> joinEachBatch(spark, source, lanes)).assertSameRows();
    assertThat(lanes).as("whether each run's batch had a lane").containsExactly(false, true);
  }

  private static Dataset<Row> joinEachBatch(
      SparkSession spark, String source, List<Boolean> lanes) {
    List<Row> rows = new ArrayList<>();
    VoidFunction2<Dataset<Row>, Long> join =
        (batch, id) -> {
          // Before 4.0, Spark turns AQE off for the batch's session too.
          batch.sparkSession().conf().set("spark.sql.adaptive.enabled", true);
          Dataset<Row> joined = batch.join(spark.table("customers"), "customer_id");
          rows.addAll(joined.collectAsList());
          lanes.add(joined.queryExecution().executedPlan().treeString().contains("HotLane"));
        };
    try {
      spark
          .readStream()
          .schema(spark.table("orders").schema())
          .parquet(source)
          .writeStream()
          .trigger(Trigger.AvailableNow())
          .foreachBatch(join)
          .start()
          .awaitTermination();
    } catch (StreamingQueryException | TimeoutException e) {
      throw new IllegalStateException(e);
    }
    return spark.createDataFrame(rows, spark.sql("SELECT * FROM " + JOINED).schema());
  }

  private static long partitionsRead(Run run) {
    return run.operators().stream()
        .filter(FileSourceScanExec.class::isInstance)
        .distinct()
        .mapToLong(scan -> scan.longMetric("numPartitions").value())
        .sum();
  }
}
