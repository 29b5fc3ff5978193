package dev.unskew.integration.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.testing.RowText;
import java.lang.management.ManagementFactory;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs many lanes at once in one application, and then looks for what they left on the driver. */
final class Soak {
  private static final long HEAP_GROWTH_LIMIT = 24 << 20;

  private final SparkSession spark;
  private final Map<Lane, List<String>> expected = new EnumMap<>(Lane.class);

  Soak(SparkSession spark) {
    this.spark = spark;
    for (Lane lane : Lane.values()) {
      expected.put(lane, sorted(lane.stock().rows()));
    }
    spark.conf().set("spark.unskew.testing.force", true);
  }

  void run(int queries, int atOnce) throws InterruptedException, ExecutionException {
    // The first fifth fills Spark's own bounded caches.
    runAll(queries / 5, atOnce);
    long heap = settledHeap();
    int listeners = spark.sparkContext().listenerBus().listeners().size();
    runAll(queries - queries / 5, atOnce);

    // Spark's pools start hundreds of threads, which keep their buffers for an idle minute.
    Cluster.await(
        "the driver's heap to shrink again", () -> settledHeap() - heap < HEAP_GROWTH_LIMIT);
    assertThat(spark.sparkContext().listenerBus().listeners()).hasSizeLessThanOrEqualTo(listeners);
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
  }

  private void runAll(int queries, int atOnce) throws InterruptedException, ExecutionException {
    List<Lane> lanes = List.copyOf(expected.keySet());
    List<Callable<Void>> checks =
        IntStream.range(0, queries)
            .mapToObj(i -> Executors.<Void>callable(() -> check(lanes.get(i % lanes.size())), null))
            .toList();
    try (ExecutorService threads = Executors.newFixedThreadPool(atOnce)) {
      for (Future<Void> check : threads.invokeAll(checks)) {
        check.get();
      }
    }
  }

  private void check(Lane lane) {
    Dataset<Row> query = spark.sql(lane.sql());
    assertThat(sorted(query.collectAsList())).as(lane.sql()).isEqualTo(expected.get(lane));
    assertThat(query.queryExecution().executedPlan().treeString()).contains("HotLane");
  }

  /** The heap in use, once Spark's cleaner has removed every shuffle. */
  private static long settledHeap() {
    var tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
    Cluster.await(
        "every shuffle to be cleaned up",
        () -> {
          System.gc();
          Faults.pause(1000);
          return tracker.shuffleStatuses().isEmpty();
        });
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  private static List<String> sorted(List<Row> rows) {
    return rows.stream().map(RowText::of).sorted().toList();
  }
}
