package dev.unskew.cli;

import dev.unskew.core.BadInputException;
import dev.unskew.core.run.RunResult;
import dev.unskew.report.run.RunReport;
import dev.unskew.runner.query.Demo;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Run a skewed join with and without Unskew. It takes about a minute.")
final class DemoCommand implements Callable<Integer> {
  @Option(names = "--rows", paramLabel = "N", description = "How many events. Default: 20 million.")
  long rows = 20_000_000;

  @Mixin ReportOptions report = new ReportOptions();

  @Override
  public Integer call() {
    if (rows < 1) {
      throw new BadInputException("--rows must be at least 1");
    }
    report.check(List.of());
    Demo demo = new Demo(rows);
    RunResult result = demo.run(SparkOptions.progress(report.command));
    report.write(new RunReport(demo.description(), result));
    return result.passed() ? ExitStatus.DONE : ExitStatus.CHECK_FAILED;
  }
}
