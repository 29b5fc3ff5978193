package dev.unskew.bench.interfaces;

import dev.unskew.bench.Race;
import dev.unskew.bench.workloads.LocalSpark;
import dev.unskew.bench.workloads.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The interfaces benchmark's command line. */
@Command(
    name = "bench/run interfaces",
    description = "Times lanes from DataFrames and PySpark, and each command cold, in Markdown.",
    showDefaultValues = true,
    sortOptions = false)
public final class Main implements Callable<Integer> {
  private static final Path ROOT = Path.of(System.getProperty("unskew.root", "."));

  enum Part {
    DATAFRAMES,
    PYSPARK,
    COMMANDS
  }

  @Parameters(paramLabel = "dataframes|pyspark|commands", description = "What to time.")
  private List<Part> parts = List.of(Part.values());

  @Option(names = "--rows", description = "The size of a fact table.")
  private long rows = 12_000_000;

  @Option(names = "--runs", description = "Timed runs of each case; the median counts.")
  private int runs = 3;

  @Option(names = "--only", description = "A regular expression for the DataFrame cases to run.")
  private String only = ".*";

  @Option(names = "--data", description = "Where generated tables are kept between runs.")
  private Path data = ROOT.resolve("bench/target/data");

  @Option(names = "--help", usageHelp = true, description = "Print this help.")
  boolean help;

  /** Exits with 1 if Unskew changed an answer. */
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    boolean agreed = true;
    try (SparkSession spark = LocalSpark.start(Race.SETTINGS)) {
      Tables tables = new Tables(spark, ROOT.resolve("bench/workloads/tables.sql"), data, rows);
      if (parts.contains(Part.DATAFRAMES)) {
        Race race = new Race(spark, runs, only);
        new DataFrameCases(spark, tables, race).run();
        agreed = race.agreed();
      }
      if (parts.contains(Part.PYSPARK)) {
        agreed &= new PySparkCases(ROOT, tables, runs).run();
      }
      if (parts.contains(Part.COMMANDS)) {
        new CommandCases(ROOT, tables, runs).run(Files.createDirectories(data.resolve("commands")));
      }
    }
    return agreed ? 0 : 1;
  }
}
