package dev.unskew.bench.library;

import dev.unskew.bench.Race;
import dev.unskew.bench.workloads.Setup;
import dev.unskew.bench.workloads.Tables;
import dev.unskew.bench.workloads.Workload;
import dev.unskew.runner.Spark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The library benchmark's command line. */
@Command(
    name = "bench/run library",
    description = "Times the key profile and the library's fixes, and prints Markdown.",
    showDefaultValues = true,
    sortOptions = false)
public final class Main implements Callable<Integer> {
  private static final Path BENCH = Path.of(System.getProperty("unskew.root", "."), "bench");

  enum Part {
    KEYS,
    FIXES
  }

  @Parameters(paramLabel = "keys|fixes", description = "What to time.")
  private List<Part> parts = List.of(Part.values());

  @Option(names = "--rows", description = "The size of a fact table.")
  private long rows = 12_000_000;

  @Option(names = "--runs", description = "Timed runs of each way; the median counts.")
  private int runs = 3;

  @Option(names = "--only", description = "A regular expression for the cases to run.")
  private String only = ".*";

  @Option(names = "--data", description = "Where generated tables are kept between runs.")
  private Path data = BENCH.resolve("target/data");

  @Option(names = "--help", usageHelp = true, description = "Print this help.")
  boolean help;

  /** Exits with 1 if two ways gave different answers. */
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() {
    Spark spark = new Spark("local[2]", Race.SETTINGS).withDefault("spark.unskew.enabled", false);
    return spark.run(this::measure) ? 0 : 1;
  }

  private boolean measure(SparkSession spark) {
    try {
      Path folder = BENCH.resolve("workloads");
      Tables tables = new Tables(spark, folder.resolve("tables.sql"), data, rows);
      List<Workload> workloads = Workload.select(folder, FixCases.WORKLOADS);
      workloads.forEach(tables::register);
      Race race = new Race(spark, runs, only);
      if (parts.contains(Part.KEYS)) {
        KeyCases.run(spark, race);
      }
      if (parts.contains(Part.FIXES)) {
        Setup.BY_HAND.settings().forEach(spark.conf()::set);
        workloads.forEach(workload -> FixCases.run(spark, workload, race));
      }
      return race.agreed();
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }
}
