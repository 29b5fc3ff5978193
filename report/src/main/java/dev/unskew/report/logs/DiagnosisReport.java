package dev.unskew.report.logs;

import static dev.unskew.eventlog.diagnosis.Words.count;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import dev.unskew.core.Decision;
import dev.unskew.core.Units;
import dev.unskew.eventlog.EventLogs;
import dev.unskew.eventlog.diagnosis.Diagnosis;
import dev.unskew.eventlog.diagnosis.Finding;
import dev.unskew.eventlog.diagnosis.Secrets;
import dev.unskew.report.Block;
import dev.unskew.report.Block.Tone;
import dev.unskew.report.Document;
import dev.unskew.report.Report;
import java.util.ArrayList;
import java.util.List;

/** The report of {@code unskew diagnose}. */
public final class DiagnosisReport implements Report {
  private static final int FULL_FINDINGS = 10;
  private static final int FOLDED_FINDINGS = 90;
  private static final int OVERVIEW_BARS = 15;
  private static final int LABEL_LENGTH = 56;
  private static final int FULL_APPLICATIONS = 3;
  private static final int FULL_FINDINGS_OF_SEVERAL = 2;
  private static final int DECISIONS_SHOWN = 10;
  private static final int NAME_LENGTH = 40;

  /** The JSON form. */
  public record Json(int formatVersion, List<Diagnosis> applications, List<String> skipped) {}

  private final List<Diagnosis> applications;
  private final List<String> skipped;

  public DiagnosisReport(EventLogs<Diagnosis> logs) {
    applications = new ArrayList<>(logs.applications());
    if (applications.size() > 1) {
      applications.sort(
          comparing(Diagnosis::diedOfSkew).thenComparingLong(Diagnosis::millisAtStake).reversed());
    }
    skipped = logs.skipped();
  }

  @Override
  public Json json() {
    return new Json(FORMAT_VERSION, applications, skipped);
  }

  @Override
  public Document document() {
    List<Block> blocks = new ArrayList<>();
    String title;
    if (applications.size() == 1) {
      title = "Skew in " + name(applications.getFirst());
      addApplication(applications.getFirst(), FULL_FINDINGS, blocks);
    } else {
      title = "Skew in " + count(applications.size(), "application");
      addSeveral(blocks);
    }
    if (!skipped.isEmpty()) {
      blocks.add(
          new Block.Paragraph(
              "Skipped %s. The first: %s."
                  .formatted(count(skipped.size(), "file"), skipped.getFirst()),
              Tone.MUTED));
    }
    return new Document(title, blocks);
  }

  private void addSeveral(List<Block> blocks) {
    List<Diagnosis> affected =
        applications.stream()
            .filter(
                application -> application.millisAtStake() > 0 || !application.findings().isEmpty())
            .toList();
    blocks.add(
        new Block.Paragraph(
            "%s, %s with findings. --app ID shows one in full."
                .formatted(
                    count(applications.size(), "application"),
                    affected.isEmpty() ? "none" : affected.size()),
            affected.isEmpty() ? Tone.GOOD : Tone.BAD));
    blocks.add(
        new Block.Table(
            List.of("Application", "Name", "Ran", "Lost to skew", "Dry run saves", "Worst", "Log"),
            applications.stream().map(DiagnosisReport::summaryRow).toList()));
    for (Diagnosis application :
        affected.subList(0, Math.min(affected.size(), FULL_APPLICATIONS))) {
      blocks.add(new Block.Heading(application.label()));
      addApplication(application, FULL_FINDINGS_OF_SEVERAL, blocks);
    }
  }

  private static List<String> summaryRow(Diagnosis application) {
    String worst =
        application.findings().isEmpty()
            ? "-"
            : application.findings().getFirst().kind().toString();
    boolean onlyUnfinished = !application.finished() && application.warnings().size() == 1;
    return List.of(
        application.label(),
        Secrets.clip(name(application), NAME_LENGTH),
        Units.millis(application.durationMillis()),
        millisOrDash(application.skewMillis()),
        millisOrDash(application.predictedSavingMillis()),
        application.diedOfSkew() ? worst + ", died" : worst,
        application.warnings().isEmpty() ? "whole" : onlyUnfinished ? "unfinished" : "damaged");
  }

  private static void addApplication(Diagnosis application, int inFull, List<Block> blocks) {
    blocks.add(verdict(application));
    for (String warning : application.warnings()) {
      blocks.add(new Block.Paragraph(warning, Tone.WARNING));
    }
    List<Finding> findings = application.findings();
    List<Finding> shown = findings.subList(0, Math.min(findings.size(), inFull));
    if (findings.size() > 2) {
      blocks.add(overview(findings));
    }
    shown.stream().map(FindingCard::of).forEach(blocks::add);
    if (findings.size() > inFull) {
      String rest = count(findings.size() - inFull, "smaller finding");
      List<Block> cards =
          findings.stream()
              .skip(inFull)
              .limit(FOLDED_FINDINGS)
              .<Block>map(FindingCard::of)
              .toList();
      blocks.add(
          new Block.Paragraph(
              "And " + rest + ". The page and the JSON report have them in full.", Tone.MUTED));
      blocks.add(new Block.Details("The next " + cards.size(), false, cards));
    }
    addDecisions(application, shown, blocks);
  }

  private static Block.Paragraph verdict(Diagnosis application) {
    String subject =
        "%s (%s%s, %s)"
            .formatted(
                name(application),
                application.label(),
                application.sparkVersion() == null ? "" : ", Spark " + application.sparkVersion(),
                count(application.taskEnds(), "task"));
    long skews = application.findings().stream().filter(finding -> finding.kind().isSkew()).count();
    if (application.diedOfSkew()) {
      return new Block.Paragraph("Skew killed a query of " + subject + ".", Tone.BAD);
    }
    if (skews > 0) {
      return new Block.Paragraph(
          "Skew in %s cost about %s of %s in %s."
              .formatted(
                  count(skews, "stage"),
                  Units.millis(application.skewMillis()),
                  Units.millis(application.durationMillis()),
                  subject),
          Tone.BAD);
    }
    String others =
        (application.findings().isEmpty()
                ? ""
                : " Stragglers held up " + count(application.findings().size(), "stage") + ".")
            + (application.failedQueries() == 0
                ? ""
                : " "
                    + count(application.failedQueries(), "query")
                    + " failed, with no sign of skew.");
    return new Block.Paragraph(
        "No skew held up " + subject + "." + others, others.isEmpty() ? Tone.GOOD : Tone.WARNING);
  }

  private static Block overview(List<Finding> findings) {
    double scale =
        Math.max(
            1,
            findings.stream()
                .mapToDouble(finding -> (double) finding.costMillis())
                .max()
                .orElse(0));
    List<Block.Bar> bars = new ArrayList<>();
    for (Finding finding : findings.subList(0, Math.min(findings.size(), OVERVIEW_BARS))) {
      String label =
          "Stage %d, %s, %s".formatted(finding.stage(), finding.kind(), Phrases.place(finding));
      bars.add(
          new Block.Bar(
              Secrets.clip(label, LABEL_LENGTH),
              finding.costMillis() / scale,
              Units.millis(finding.costMillis()),
              FindingCard.tone(finding)));
    }
    return new Block.Bars(bars);
  }

  /** A stage that Unskew fixed leaves no finding, but its decision is still news. */
  private static void addDecisions(Diagnosis application, List<Finding> shown, List<Block> blocks) {
    List<Decision> others = new ArrayList<>(application.decisions());
    shown.forEach(finding -> others.removeAll(finding.decisions()));
    if (others.isEmpty()) {
      return;
    }
    blocks.add(
        new Block.Heading(
            "Unskew's decisions"
                + (others.size() > DECISIONS_SHOWN
                    ? " (the largest " + DECISIONS_SHOWN + " of " + others.size() + ")"
                    : "")));
    blocks.add(
        new Block.Facts(
            others.stream()
                .sorted(comparingLong(Decision::predictedSavingMillis).reversed())
                .limit(DECISIONS_SHOWN)
                .map(decision ->
                    new Block.Fact("query " + decision.executionId(), decision.summary()))
                .toList()));
  }

  private static String name(Diagnosis application) {
    String name = application.name();
    return name == null || name.isBlank()
        ? "an unnamed application"
        : Secrets.clip(name, 3 * NAME_LENGTH);
  }

  private static String millisOrDash(long millis) {
    return millis == 0 ? "-" : Units.millis(millis);
  }
}
