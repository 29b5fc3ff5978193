package dev.unskew.bench.workloads;

import dev.unskew.core.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The workloads benchmark's command line. */
@Command(
    name = "bench/run workloads",
    description = "Times skewed queries on stock Spark and with Unskew, and prints Markdown.",
    showDefaultValues = true,
    sortOptions = false)
public final class Main implements Callable<Integer> {
  private static final Path BENCH = Path.of(System.getProperty("unskew.root", "."), "bench");

  @Parameters(
      paramLabel = "NAME",
      description = "Workloads, or the groups standard, controls, shapes and variants.")
  private List<String> names = List.of("standard", "controls");

  @Option(names = "--rows", description = "The size of a fact table.")
  private long rows = 12_000_000;

  @Option(names = "--runs", description = "Timed runs of each set-up; the median counts.")
  private int runs = 3;

  @Option(names = "--setups", split = ",", paramLabel = "SETUP", description = "What to run.")
  private Set<Setup> setups = EnumSet.allOf(Setup.class);

  @Option(
      names = "--unchecked",
      split = ",",
      paramLabel = "SETUP",
      description =
          "Set-ups to warm up on a sample, instead of by a full run that checks the rows.")
  private Set<Setup> unchecked = EnumSet.noneOf(Setup.class);

  @Option(names = "--slots", description = "The simulated cluster's task slots.")
  private int slots = 64;

  @Option(names = "--spark", description = "4.3, or 3.5 on the JDK in JAVA17_HOME.")
  private String sparkLine = "4.3";

  @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "A setting for every set-up.")
  private Map<String, String> settings = new LinkedHashMap<>();

  @Option(names = "--data", description = "Where generated tables are kept between runs.")
  private Path data = BENCH.resolve("target/data");

  @Option(names = "--generate-only", description = "Stop once the tables exist.")
  private boolean generateOnly;

  @Option(names = "--stages", description = "Also print each run's stages and final plan.")
  private boolean stages;

  @Option(names = "--help", usageHelp = true, description = "Print this help.")
  boolean help;

  /** Exits with 1 if two set-ups gave different rows. */
  public static void main(String[] args) {
    CommandLine command = new CommandLine(new Main());
    command.setExecutionExceptionHandler((failure, failedCommand, parsed) -> {
      if (failure instanceof BadInputException) {
        System.err.println(failure.getMessage());
        return 2;
      }
      throw failure;
    });
    System.exit(command.execute(args));
  }

  @Override
  public Integer call() throws IOException {
    if (rows < 1000 || runs < 1 || slots < 1) {
      throw new BadInputException(
          "--rows must be at least 1000, and --runs and --slots at least 1");
    }
    if (!org.apache.spark.package$.MODULE$.SPARK_VERSION().startsWith(sparkLine)) {
      throw new BadInputException("--spark must be 4.3 or 3.5");
    }
    List<Workload> workloads = Workload.select(BENCH.resolve("workloads"), names);
    try (SparkSession spark = startSpark()) {
      Tables tables = new Tables(spark, BENCH.resolve("workloads/tables.sql"), data, rows);
      workloads.forEach(tables::register);
      if (generateOnly) {
        return 0;
      }
      Bench bench = new Bench(spark, tables);
      spark.listenerManager().register(bench);
      Report report = new Report(System.out, slots);
      report.start(
          String.format(
              Locale.ROOT,
              "Spark %s, Java %d, local[2], %,d rows, median of %d.",
              spark.version(),
              Runtime.version().feature(),
              rows,
              runs));
      workloads.forEach(workload -> measure(bench, workload, report));
      if (stages) {
        report.printStages();
      }
      report.printSummary();
      return report.rowsAgree() ? 0 : 1;
    }
  }

  private void measure(Bench bench, Workload workload, Report report) {
    List<Setup> measured = new ArrayList<>();
    for (Setup setup : EnumSet.copyOf(setups)) {
      if (setup == Setup.BY_HAND && workload.byHand().isEmpty()) {
        continue;
      }
      Optional<Setup> twin = bench.twinOf(workload, setup, measured);
      if (twin.isPresent()) {
        report.addTwin(workload, setup, twin.get());
      } else {
        report.add(workload, bench.measure(workload, setup, runs, !unchecked.contains(setup)));
        measured.add(setup);
      }
    }
  }

  private SparkSession startSpark() {
    settings.putIfAbsent("spark.default.parallelism", String.valueOf(slots));
    settings.putIfAbsent("spark.sql.autoBroadcastJoinThreshold", "-1");
    settings.putIfAbsent("spark.sql.files.openCostInBytes", "64KB");
    return LocalSpark.start(settings);
  }
}
