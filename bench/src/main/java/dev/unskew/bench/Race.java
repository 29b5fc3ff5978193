package dev.unskew.bench;

import dev.unskew.core.Measurement;
import dev.unskew.runner.measure.Meter;
import dev.unskew.runner.measure.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Times several ways to one answer, in turns, and prints each beside the first. */
public final class Race {
  private static final int SLOTS = 64;

  /** The settings of the workloads' method. */
  public static final Map<String, String> SETTINGS =
      Map.of(
          "spark.default.parallelism", String.valueOf(SLOTS),
          "spark.sql.autoBroadcastJoinThreshold", "-1",
          "spark.sql.files.openCostInBytes", "64KB");

  /** {@code answer} also warms the JVM for {@code work}, which is what is timed. */
  public record Way(String name, Supplier<Object> answer, Runnable work) {
    /** A query, whose answer is its rows. */
    public static Way of(String name, Supplier<Dataset<Row>> query) {
      return new Way(
          name,
          () -> Rows.fingerprint(query.get()),
          () -> query.get().write().format("noop").mode("overwrite").save());
    }
  }

  private final SparkSession spark;
  private final int runs;
  private final String only;
  private boolean agreed = true;

  public Race(SparkSession spark, int runs, String only) {
    this.spark = spark;
    this.runs = runs;
    this.only = only;
    System.out.println(
        "| Case | Way | Wall s | Gain | CPU s | Cluster s (simulated) | Gain | Answer |");
    System.out.println("|---|---|---|---|---|---|---|---|");
  }

  public void run(String name, List<Way> ways) {
    if (!name.matches(only)) {
      return;
    }
    List<Object> answers = ways.stream().map(way -> way.answer().get()).toList();
    List<List<Measurement>> times = new ArrayList<>();
    ways.forEach(_ -> times.add(new ArrayList<>()));
    for (int run = 0; run < runs * ways.size(); run++) {
      System.gc(); // Lets Spark delete the last run's shuffle files before this one starts.
      times.get(run % ways.size()).add(Meter.measure(spark, ways.get(run % ways.size()).work()));
    }
    for (int i = 0; i < ways.size(); i++) {
      boolean same = answers.get(i).equals(answers.getFirst());
      agreed &= same;
      double wall = seconds(times.get(i), Measurement::wallMillis);
      double cluster = seconds(times.get(i), run -> run.clusterMillis(SLOTS));
      System.out.printf(
          Locale.ROOT,
          "| %s | %s | %.2f | %.2fx | %.2f | %.3f | %.2fx | %s |%n",
          name,
          ways.get(i).name(),
          wall,
          seconds(times.getFirst(), Measurement::wallMillis) / wall,
          seconds(times.get(i), Measurement::cpuMillis),
          cluster,
          seconds(times.getFirst(), run -> run.clusterMillis(SLOTS)) / cluster,
          same ? "same" : "DIFFERS");
    }
  }

  public boolean agreed() {
    return agreed;
  }

  private static double seconds(List<Measurement> runs, ToDoubleFunction<Measurement> millis) {
    return runs.stream().mapToDouble(millis).sorted().toArray()[runs.size() / 2] / 1000;
  }
}
