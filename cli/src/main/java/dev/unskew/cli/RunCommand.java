package dev.unskew.cli;

import dev.unskew.core.BadInputException;
import dev.unskew.core.run.RunResult;
import dev.unskew.report.run.RunReport;
import dev.unskew.runner.files.Destination;
import dev.unskew.runner.query.QueryRun;
import dev.unskew.runner.query.Script;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Run SQL on files with Unskew, and compare it with stock Spark.",
    footer = {
      "",
      "  unskew run report.sql --table events=events/ --table users=users.csv --compare"
    })
final class RunCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "QUERY.sql",
      description = "SQL statements, of which the last gives the rows; - for standard input.")
  String file = "";

  @Option(
      names = "--compare",
      description = "Run stock Spark too, check that the rows are equal, and show both runs.")
  boolean compare;

  @Option(
      names = "--slots",
      paramLabel = "N",
      description = "The cores of the cluster that --compare simulates. Default: 64.")
  int slots = 64;

  @Option(names = "--limit", paramLabel = "N", description = "The rows to show. Default: 20.")
  int limit = 20;

  @Option(
      names = "--write",
      paramLabel = "PATH",
      description = "Save the rows in this folder: as Parquet, or as its .orc, .csv or .json says.")
  @Nullable String write;

  @Option(names = "--overwrite", description = "Let --write replace an earlier result.")
  boolean overwrite;

  @Mixin SparkOptions spark = new SparkOptions();
  @Mixin ReportOptions report = new ReportOptions();

  @Override
  public Integer call() {
    if (slots < 1 || limit < 0) {
      throw new BadInputException("--slots must be at least 1, and --limit at least 0");
    }
    if (overwrite && write == null) {
      throw new BadInputException("--overwrite goes with --write");
    }
    report.check(spark.inputsWith(file));
    Destination destination = write == null ? null : new Destination(write, overwrite);
    QueryRun query =
        new QueryRun(Script.read(file), spark.tables(), spark.reader(), destination, limit);
    RunResult result =
        compare
            ? query.compare(spark.spark(), slots, SparkOptions.progress(spark.command))
            : query.run(spark.spark());
    report.write(new RunReport(null, result));
    return result.passed() ? ExitStatus.DONE : ExitStatus.CHECK_FAILED;
  }
}
