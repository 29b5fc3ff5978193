package dev.unskew.cli;

import dev.unskew.core.Units;
import dev.unskew.eventlog.EventLogs;
import dev.unskew.eventlog.diagnosis.Diagnosis;
import dev.unskew.eventlog.source.Sources;
import dev.unskew.report.logs.DiagnosisReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diagnose",
    description = "Explain from a Spark event log which stages skew held up, and what to do.")
final class DiagnoseCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "LOG",
      arity = "1..*",
      description =
          "A log, a folder or zip of logs, a History Server URL, or - for standard input.")
  List<String> logs = new ArrayList<>();

  @Option(names = "--app", paramLabel = "ID", description = "Read only this application.")
  @Nullable String appId;

  @Option(
      names = "--fail-on-skew",
      paramLabel = "TIME",
      converter = Gates.Time.class,
      description =
          "Exit with 1 if skew killed a query, or cost an application more than this: 90s, 5m, 2h.")
  @Nullable Duration allowance;

  @Mixin ReportOptions report = new ReportOptions();

  @Override
  public Integer call() {
    report.check(logs.stream().map(Sources::pathOf).toList());
    EventLogs<Diagnosis> read = EventLogs.read(logs, appId, Diagnosis::of);
    report.check(read.files());
    report.write(new DiagnosisReport(read));
    if (allowance == null) {
      return ExitStatus.DONE;
    }
    List<String> breaches = new ArrayList<>();
    for (Diagnosis application : read.applications()) {
      if (application.diedOfSkew()) {
        breaches.add("skew killed a query of " + application.label());
      } else if (application.skewMillis() > allowance.toMillis()) {
        breaches.add(
            "skew cost " + application.label() + " " + Units.millis(application.skewMillis()));
      }
    }
    return Gates.status("--fail-on-skew", breaches, report.command.commandLine().getErr());
  }
}
