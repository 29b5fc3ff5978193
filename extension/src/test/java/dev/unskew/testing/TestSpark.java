package dev.unskew.testing;

import dev.unskew.UnskewExtension;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The one Spark session that a JVM's tests share, set up so that a tiny query costs little. */
public final class TestSpark {
  /** How many map tasks a table has, unless a test says otherwise. */
  public static final int MAP_TASKS = 3;

  private static SparkSession session;

  private TestSpark() {}

  /** The shared session, started on first use and again after a test has stopped it. */
  public static synchronized SparkSession session() {
    if (session == null || session.sparkContext().isStopped()) {
      session = builder().getOrCreate();
    }
    return session;
  }

  /** Replaces the shared session, for a test that needs settings which Spark reads only once. */
  public static synchronized SparkSession restart(Map<String, String> settings) {
    stop();
    SparkSession.Builder builder = builder();
    settings.forEach(builder::config);
    session = builder.getOrCreate();
    return session;
  }

  /** Stops the shared session; the next one has the usual settings. */
  public static synchronized void stop() {
    if (session != null) {
      session.stop();
      session = null;
    }
  }

  private static SparkSession.Builder builder() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.sql.extensions", UnskewExtension.class.getName())
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.warehouse.dir", scratchFolder().toUri().toString())
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.shuffle.partitions", "4")
        .config("spark.sql.autoBroadcastJoinThreshold", "-1")
        // The rest only saves time: Spark would zero a 64 MB page for each sort of ten rows.
        .config("spark.buffer.pageSize", "256k")
        .config("spark.broadcast.compress", "false")
        .config("spark.shuffle.sort.bypassMergeThreshold", "0")
        .config("spark.sql.artifact.isolation.enabled", "false")
        .config("spark.sql.codegen.cache.maxEntries", "2000")
        .config("spark.sql.ui.explainMode", "simple")
        .config("spark.sql.ui.retainedExecutions", "20");
  }

  /** A path under target/ that nothing else uses. */
  public static Path scratchFolder() {
    return Path.of("target", "scratch", UUID.randomUUID().toString()).toAbsolutePath();
  }

  /** Whether the Spark under test is this version or a later one. */
  public static boolean isAtLeast(int major, int minor) {
    String[] parts = org.apache.spark.package$.MODULE$.SPARK_VERSION().split("\\.", -1);
    return Integer.parseInt(parts[0]) * 100 + Integer.parseInt(parts[1]) >= major * 100 + minor;
  }

  /** Names a query. One over {@code range(0, rows, 1, 3)} has three map tasks. */
  public static void view(String name, String sql) {
    session().sql(sql).createOrReplaceTempView(name);
  }

  /** Names a query's rows, which the optimiser cannot see through, in so many map tasks. */
  public static void table(String name, String sql, int mapTasks) {
    Dataset<Row> query = session().sql(sql);
    table(name, query.schema(), query.collectAsList(), mapTasks);
  }

  /** Names these rows, cut in order into {@link #MAP_TASKS} map tasks. The schema is DDL. */
  public static void table(String name, String schema, List<Row> rows) {
    table(name, schema, rows, MAP_TASKS);
  }

  /** Names these rows, cut in order into so many map tasks. The schema is DDL. */
  public static void table(String name, String schema, List<Row> rows, int mapTasks) {
    table(name, StructType.fromDDL(schema), rows, mapTasks);
  }

  private static void table(String name, StructType schema, List<Row> rows, int mapTasks) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(session().sparkContext());
    session()
        .createDataFrame(context.parallelize(rows, mapTasks), schema)
        .createOrReplaceTempView(name);
  }

  /** Does some work under these session settings, then puts the earlier ones back. */
  public static <T> T with(Map<String, String> settings, Supplier<T> work) {
    RuntimeConfig conf = session().conf();
    Map<String, String> earlier = new HashMap<>();
    for (String key : settings.keySet()) {
      if (conf.getAll().contains(key)) {
        earlier.put(key, conf.get(key));
      }
    }
    try {
      settings.forEach(conf::set);
      return work.get();
    } finally {
      settings.keySet().forEach(conf::unset);
      earlier.forEach(conf::set);
    }
  }
}
