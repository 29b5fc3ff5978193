import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.Cost;
import org.apache.spark.sql.execution.adaptive.CostEvaluator;
import org.apache.spark.sql.streaming.Trigger;

/**
 * Runs a script of scenarios, so that Spark writes their event log. It is launched as a source file,
 * which lets one text serve every Spark and Java version. Arguments: the script, a scratch folder.
 */
public class RunScenarios {
  /** {@code work(id, n)} sleeps on one row in n, so a task's time follows its rows on any machine. */
  private static final String WORK =
      "CASE WHEN pmod(hash($1, 7), $2) = 0 THEN reflect('java.lang.Thread', 'sleep', 10L) END";

  /** Makes AQE reject every plan that splits a join. */
  public static class AgainstSplits implements CostEvaluator {
    @Override
    public Cost evaluateCost(SparkPlan plan) {
      return new Splits(plan.toString().contains("skew=true") ? 1 : 0);
    }
  }

  record Splits(int count) implements Cost {
    @Override
    public int compare(Cost other) {
      return count - ((Splits) other).count;
    }
  }

  public static void main(String[] args) throws Exception {
    Thread.currentThread().setContextClassLoader(RunScenarios.class.getClassLoader());
    String script =
        Files.readString(Path.of(args[0]))
            .replace("${dir}", args[1])
            .replaceAll("work\\(([^,]+), (\\d+)\\)", WORK);
    List<String> sections = List.of(script.split("(?m)^-- @scenario "));
    SparkSession root = SparkSession.builder().getOrCreate();
    for (String scenario : sections.subList(1, sections.size())) {
      SparkSession spark = root.newSession();
      SparkSession.setActiveSession(spark);
      root.sparkContext().setJobDescription("set-up");
      statements(sections.get(0)).forEach(spark::sql);
      String name = scenario.lines().findFirst().orElseThrow();
      List<String> statements = statements(scenario.substring(name.length()));
      statements.subList(0, statements.size() - 1).forEach(spark::sql);
      if (name.equals("streaming")) {
        spark
            .readStream()
            .schema(spark.table("events").schema())
            .parquet(args[1] + "/events")
            .createTempView("arrivals");
      }
      root.sparkContext().setJobDescription(name);
      try {
        run(name, spark.sql(statements.get(statements.size() - 1)), args[1]);
      } catch (SparkException expected) {
        System.err.println(name + " failed: " + expected.getMessage());
      }
    }
    root.stop();
  }

  private static void run(String name, Dataset<Row> rows, String scratch) throws Exception {
    if (name.equals("rdd")) {
      rows.javaRDD()
          .groupBy(row -> row.getLong(0), 16)
          .map(group -> StreamSupport.stream(group._2().spliterator(), false).count())
          .foreach(size -> Thread.sleep(size / 60));
    } else if (rows.isStreaming()) {
      rows.writeStream()
          .queryName(name)
          .format("noop")
          .trigger(Trigger.AvailableNow())
          .option("checkpointLocation", scratch + "/checkpoint")
          .start()
          .awaitTermination();
    } else if (rows.columns().length > 0) {
      rows.write().format("noop").mode("overwrite").save();
    }
  }

  private static List<String> statements(String text) {
    return List.of(text.replaceAll("(?m)^--.*", "").strip().split(";\\s*"));
  }
}
