package dev.unskew.cli;

import dev.unskew.core.BadInputException;
import dev.unskew.eventlog.EventLogs;
import dev.unskew.eventlog.compare.Comparison;
import dev.unskew.eventlog.compare.Run;
import dev.unskew.eventlog.source.Sources;
import dev.unskew.report.logs.ComparisonReport;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description = "Match the queries of two runs' event logs, and say whether a fix worked.")
final class CompareCommand implements Callable<Integer> {
  @Parameters(
      index = "0",
      paramLabel = "BEFORE",
      description = "The earlier run's log, in any form that diagnose reads.")
  String before = "";

  @Parameters(index = "1", paramLabel = "AFTER", description = "The later run's log.")
  String after = "";

  @Option(
      names = "--fail-on-regression",
      paramLabel = "PERCENT",
      converter = Gates.Percentage.class,
      description =
          "Exit with 1 if a query stopped finishing, or got slower by more than this: 10%%.")
  @Nullable Double tolerance;

  @Mixin ReportOptions report = new ReportOptions();

  @Override
  public Integer call() {
    if (before.equals("-") && after.equals("-")) {
      throw new BadInputException("standard input can be only one of BEFORE and AFTER");
    }
    report.check(List.of(Sources.pathOf(before), Sources.pathOf(after)));
    Comparison comparison = Comparison.of(read(before), read(after));
    report.write(new ComparisonReport(comparison));
    List<String> regressions = tolerance == null ? List.of() : comparison.regressions(tolerance);
    return Gates.status("--fail-on-regression", regressions, report.command.commandLine().getErr());
  }

  /** Of several attempts of one application, the last is the run. */
  private Run read(String log) {
    EventLogs<Run> read = EventLogs.read(List.of(log), null, Run::of);
    report.check(read.files());
    List<Run> runs = read.applications();
    long applications = runs.stream().map(run -> run.diagnosis().id()).distinct().count();
    if (applications > 1) {
      throw new BadInputException(
          "%s: holds %d applications; pass the log of one"
              .formatted(Sources.nameOf(log), applications));
    }
    return Collections.max(runs, Comparator.comparingLong(Run::endTime));
  }
}
