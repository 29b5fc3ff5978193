package dev.unskew.bench.tpc;

import dev.unskew.Decisions;
import dev.unskew.bench.workloads.LocalSpark;
import dev.unskew.core.Decision;
import dev.unskew.core.Measurement;
import dev.unskew.runner.measure.Meter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times a whole suite on stock Spark and with Unskew at its defaults. */
@Command(
    name = "bench/run tpc",
    description = "Times the TPC-DS or TPC-H queries with and without Unskew, and prints Markdown.",
    showDefaultValues = true,
    sortOptions = false)
public final class Main implements Callable<Integer> {
  @Option(names = "--suite", description = "tpcds or tpch.")
  private Suite suite = Suite.TPCDS;

  @Option(names = "--scale", description = "The data's size in GB.")
  private double scale = 1;

  @Option(names = "--queries", description = "A regular expression for the names to run.")
  private Pattern names = Pattern.compile(".*");

  @Option(names = "--runs", description = "Timed runs of each query, after one to warm up.")
  private int runs = 2;

  @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "A setting for both sides.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(names = "--help", usageHelp = true, description = "Print this help.")
  boolean help;

  private final List<Measurement> stock = new ArrayList<>();
  private final List<Measurement> unskew = new ArrayList<>();

  public static void main(String[] args) {
    System.exit(new CommandLine(new Main()).execute(args));
  }

  @Override
  public Integer call() throws IOException {
    // Some queries divide by sums that are zero at small scales.
    settings.putIfAbsent("spark.sql.ansi.enabled", "false");
    try (SparkSession spark = LocalSpark.start(settings)) {
      suite.register(spark, scale);
      List<String> queries =
          suite.queries().entrySet().stream()
              .filter(query -> names.matcher(query.getKey()).matches())
              .map(Map.Entry::getValue)
              .toList();
      for (int i = 0; i < queries.size(); i++) {
        compare(spark, queries.get(i), i);
      }
      long lanes =
          Decisions.of(spark).stream()
              .filter(each -> each.outcome() == Decision.Outcome.SPLIT)
              .count();
      System.out.printf(
          "Spark %s, local[2], %s at scale %s: %d queries, %d runs each, %d lanes in all. Times are in seconds.%n%n",
          spark.version(), suite, scale, queries.size(), runs, lanes);
      System.out.println("| Total | Stock | Unskew | Change |\n|---|---|---|---|");
      printTotals("Wall", Measurement::wallMillis);
      printTotals("CPU in tasks", Measurement::cpuMillis);
      printTotals("Driver", Measurement::driverMillis);
      return 0;
    }
  }

  /** The sides take turns to go first, since the later run finds a warmer JVM. */
  private void compare(SparkSession spark, String sql, int turn) {
    measure(spark, sql, false);
    for (int run = 0; run < runs; run++) {
      boolean unskewFirst = (turn + run) % 2 == 0;
      for (boolean enabled : List.of(unskewFirst, !unskewFirst)) {
        (enabled ? unskew : stock).add(measure(spark, sql, enabled));
      }
    }
  }

  private static Measurement measure(SparkSession spark, String sql, boolean enabled) {
    spark.conf().set("spark.unskew.enabled", enabled);
    return Meter.measure(spark, () -> spark.sql(sql).collectAsList());
  }

  private void printTotals(String name, ToDoubleFunction<Measurement> figure) {
    double before = stock.stream().mapToDouble(figure).sum() / runs / 1000;
    double after = unskew.stream().mapToDouble(figure).sum() / runs / 1000;
    System.out.printf(
        Locale.ROOT,
        "| %s | %.1f | %.1f | %+.1f%% |%n",
        name,
        before,
        after,
        (after / before - 1) * 100);
  }
}
