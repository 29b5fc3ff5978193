package dev.unskew.bench.planning;

import com.sun.management.ThreadMXBean;
import dev.unskew.bench.workloads.LocalSpark;
import dev.unskew.core.Settings;
import dev.unskew.core.Units;
import dev.unskew.exec.HotLaneExec;
import dev.unskew.lane.Requests;
import dev.unskew.plan.StagePlanner;
import dev.unskew.spark.Plans;
import dev.unskew.spark.Scala;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The planning benchmark's command line. */
@Command(
    name = "bench/run planning",
    description = "Times the planning of a lane over simulated shuffles, and prints Markdown.",
    showDefaultValues = true,
    sortOptions = false)
public final class Main implements Callable<Integer> {
  private static final double TERABYTE = 1e12;
  private static final double USERS_BYTES = 60e9;

  @Option(names = "--maps", description = "The map tasks that wrote 1 TB of events.")
  private int maps = 20_000;

  @Option(names = "--partitions", description = "The shuffle's partitions.")
  private int partitions = 4000;

  @Option(names = "--hot-keys", description = "The keys that share 40%% of the events.")
  private int hotKeys = 200;

  @Option(names = "--slots", description = "The cluster's task slots.")
  private int slots = 4000;

  @Option(names = "--help", usageHelp = true, description = "Print this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(new CommandLine(new Main()).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    Map<String, String> queries = new LinkedHashMap<>();
    queries.put("left join", "SELECT * FROM events LEFT JOIN users USING (user_id)");
    queries.put("full join", "SELECT * FROM events FULL JOIN users USING (user_id)");
    queries.put(
        "join, then group",
        "SELECT user_id, sum(amount * age) FROM events LEFT JOIN users USING (user_id) GROUP BY 1");
    queries.put("window", "SELECT rank() OVER (PARTITION BY user_id ORDER BY amount) FROM events");
    // Spark's plan is taken without AQE, whose stages this benchmark makes up.
    try (SparkSession spark =
        LocalSpark.start(
            Map.of(
                "spark.sql.adaptive.enabled", "false",
                "spark.sql.codegen.wholeStage", "false",
                "spark.sql.autoBroadcastJoinThreshold", "-1",
                "spark.sql.shuffle.partitions", String.valueOf(partitions),
                "spark.default.parallelism", String.valueOf(slots)))) {
      spark
          .range(0, 1L << 40, 1, maps)
          .selectExpr("id % 99991 AS user_id", "id AS amount")
          .createOrReplaceTempView("events");
      spark
          .range(0, 1L << 30, 1, maps / 20 + 1)
          .selectExpr("id * 3 AS user_id", "id % 90 AS age")
          .createOrReplaceTempView("users");
      System.out.println(
          "| Stage | Hot partitions | Slices | Tasks | Tasks of a write | First plan | Later plans"
              + " | Allocated |\n|---|--:|--:|--:|--:|--:|--:|--:|");
      queries.forEach((name, sql) -> measure(spark, name, sql));
    }
    return 0;
  }

  private void measure(SparkSession spark, String name, String sql) {
    StagePlanner planner =
        new StagePlanner(spark, Settings.read((key, byDefault) -> byDefault), (all, shown) -> {});
    SparkPlan stage = withFinishedShuffles(spark.sql(sql).queryExecution().executedPlan(), planner);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    double[] millis = new double[2];
    long allocated = 0;
    SparkPlan planned = stage;
    for (int run = 0; run < millis.length; run++) {
      allocated = -threads.getCurrentThreadAllocatedBytes();
      long start = System.nanoTime();
      planned = planner.plan(stage);
      millis[run] = (System.nanoTime() - start) / 1e6;
      allocated += threads.getCurrentThreadAllocatedBytes();
    }
    HotLaneExec lane = laneIn(planned);
    SparkPlan write = planner.plan(asWrite(stage));
    System.out.printf(
        "| %s | %d | %d | %d | %d | %s | %s | %s |%n",
        name,
        lane.decision().hotPartitions(),
        lane.decision().slices(),
        lane.outputPartitioning().numPartitions(),
        laneIn(write).outputPartitioning().numPartitions(),
        Units.millis(millis[0]),
        Units.millis(millis[1]),
        Units.bytes(allocated));
  }

  private SparkPlan withFinishedShuffles(SparkPlan plan, StagePlanner planner) {
    if (plan instanceof ShuffleExchangeExec exchange) {
      SimulatedShuffle shuffle =
          exchange.numMappers() == maps
              ? new SimulatedShuffle(TERABYTE, hotKeys, 0.4)
              : new SimulatedShuffle(USERS_BYTES, 0, 0);
      SparkPlan finished = shuffle.finish((ShuffleExchangeExec) planner.plan(exchange));
      Requests.record(finished); // As under AQE: these queries ask for no order or repartition.
      return finished;
    }
    return Plans.withChildren(
        plan,
        Plans.children(plan).stream()
            .map(child -> withFinishedShuffles(child, planner))
            .toArray(SparkPlan[]::new));
  }

  private static SparkPlan asWrite(SparkPlan rows) {
    return new WriteFilesExec(
        rows,
        new ParquetFileFormat(),
        Scala.seq(List.of()),
        scala.Option.empty(),
        Scala.map(Map.of()),
        Scala.map(Map.of()));
  }

  private static HotLaneExec laneIn(SparkPlan plan) {
    return (HotLaneExec)
        Plans.nodes(plan)
            .filter(HotLaneExec.class::isInstance)
            .findFirst()
            .orElseThrow(() -> new IllegalStateException("There is no lane in\n" + plan));
  }
}
