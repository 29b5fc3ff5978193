package dev.unskew.report.logs;

import static dev.unskew.eventlog.diagnosis.Words.count;

import dev.unskew.core.Units;
import dev.unskew.eventlog.diagnosis.Finding;
import dev.unskew.eventlog.diagnosis.Finding.Death;
import dev.unskew.eventlog.diagnosis.Finding.Evidence;
import dev.unskew.eventlog.diagnosis.Kind;
import dev.unskew.eventlog.diagnosis.Spread;
import dev.unskew.eventlog.diagnosis.Words;
import dev.unskew.report.Block;
import dev.unskew.report.Block.Fact;
import dev.unskew.report.Block.Tone;
import dev.unskew.report.TaskPlot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;

/** Lays out one finding: what happened, where, why, and what to do. */
final class FindingCard {
  private static final int QUERY_LENGTH = 160;

  private final Finding finding;
  private final Evidence evidence;
  private final List<Block> blocks = new ArrayList<>();

  private FindingCard(Finding finding) {
    this.finding = finding;
    evidence = finding.evidence();
  }

  static Block.Section of(Finding finding) {
    return new FindingCard(finding).card();
  }

  private Block.Section card() {
    blocks.add(new Block.Facts(facts()));
    if (evidence.taskTimes().tasks() > 1) {
      blocks.add(
          TaskPlot.of(evidence.hotTask().finished() ? "" : "finished", evidence.taskTimes()));
      blocks.add(summary());
    }
    whyAqeDidNotHelp();
    if (!finding.decisions().isEmpty()) {
      blocks.add(new Block.Heading("What Unskew did"));
      finding.decisions().forEach(decision -> blocks.add(new Block.Paragraph(decision.summary())));
    }
    if (finding.keysCommand() != null) {
      blocks.add(new Block.Heading("To name the hot keys"));
      blocks.add(new Block.Code(finding.keysCommand()));
    }
    blocks.add(new Block.Heading("What to do"));
    blocks.add(
        new Block.Steps(
            finding.advice().stream()
                .map(advice -> new Block.Step(advice.text(), advice.code()))
                .toList()));
    details();
    return new Block.Section(finding.kind().toString(), tone(finding), finding.headline(), blocks);
  }

  static Tone tone(Finding finding) {
    return finding.kind().isSkew() ? Tone.BAD : Tone.WARNING;
  }

  private List<Fact> facts() {
    List<Fact> facts = new ArrayList<>();
    facts.add(new Fact("Cost", cost()));
    facts.add(new Fact("Query", Phrases.query(finding.query(), QUERY_LENGTH)));
    String callSite = finding.query().callSite();
    if (!callSite.isEmpty() && !callSite.equals(finding.query().description())) {
      facts.add(new Fact("Code", callSite));
    }
    if (finding.operator() != null) {
      facts.add(new Fact("Where", Phrases.place(finding)));
    }
    facts.add(new Fact("Cause", finding.cause() + share()));
    Death death = finding.death();
    if (death != null) {
      facts.add(new Fact("Died", describe(death)));
    }
    return facts;
  }

  private String share() {
    Double share = evidence.hotTask().share();
    boolean lopsided = finding.kind() == Kind.KEY_SKEW || finding.kind() == Kind.INPUT_SKEW;
    return share != null && lopsided
        ? " It had " + Units.percent(share) + " of the stage's data."
        : "";
  }

  private String cost() {
    String cost = Units.millis(finding.costMillis());
    if (finding.killedItsQuery()) {
      return "the query, after " + cost + " spent on this partition";
    }
    if (!evidence.hotTask().finished()) {
      return "at least " + cost + ", as far as the log goes";
    }
    String remedy = finding.kind().isSkew() ? "a balanced stage" : "tasks of typical speed";
    long excess = evidence.hotTask().millis() - evidence.timeMillis().median();
    boolean hiddenByFewSlots = finding.kind().isSkew() && excess > 2 * finding.costMillis();
    return "about %s, which %s would have saved on %s"
            .formatted(cost, remedy, count(evidence.slots(), "slot"))
        + (hiddenByFewSlots ? "; with more slots, up to " + Units.millis(excess) : "");
  }

  private String describe(Death death) {
    String text =
        "%s on %s %s: %s."
            .formatted(
                count(death.failures(), "failure"),
                death.executors().size() == 1 ? "executor" : "executors",
                String.join(", ", death.executors()),
                death.reason().replaceFirst("\\.$", ""));
    if (death.fetchFailures() > 0) {
      text +=
          " The "
              + count(death.fetchFailures(), "fetch failure")
              + " came after, from the shuffle files that were lost; that is a symptom.";
    }
    boolean oneKey =
        finding.kind() == Kind.KEY_SKEW
            || finding.kind() == Kind.EXPLOSION
            || finding.aqeReasons().contains("not-a-join");
    if (oneKey) {
      text +=
          " More partitions will not help, since one key always goes to one task. More memory only postpones it, and is wasted on every other task.";
    }
    return text;
  }

  private Block.Table summary() {
    List<List<String>> rows = new ArrayList<>();
    addRow(rows, "Time", evidence.timeMillis(), Units::millis);
    addRow(rows, "Rows read", evidence.rowsRead(), Words::number);
    addRow(rows, "Bytes read", evidence.bytesRead(), Units::bytes);
    addRow(rows, "Spill (memory)", evidence.memorySpillBytes(), Units::bytes);
    addRow(rows, "Spill (disk)", evidence.diskSpillBytes(), Units::bytes);
    return new Block.Table(List.of("Per task", "Min", "25%", "Median", "75%", "Max"), rows);
  }

  private static void addRow(
      List<List<String>> rows, String label, Spread spread, LongFunction<String> format) {
    if (spread.max() > 0) {
      rows.add(
          List.of(
              label,
              format.apply(spread.min()),
              format.apply(spread.p25()),
              format.apply(spread.median()),
              format.apply(spread.p75()),
              format.apply(spread.max())));
    }
  }

  private void whyAqeDidNotHelp() {
    List<Fact> reasons = new ArrayList<>();
    for (int i = 0; i < finding.aqeReasons().size(); i++) {
      reasons.add(new Fact(finding.aqeReasons().get(i), finding.aqeExplanations().get(i)));
    }
    if (!reasons.isEmpty()) {
      blocks.add(new Block.Heading("Why AQE did not fix it"));
      blocks.add(new Block.Facts(reasons));
    }
  }

  private void details() {
    if (!finding.plan().isEmpty()) {
      List<Block.Branch> branches = finding.plan().stream().map(this::branch).toList();
      blocks.add(new Block.Details("Plan", true, List.of(new Block.Tree(branches))));
    }
    String text = finding.query().description();
    if (text.length() > QUERY_LENGTH || text.contains("\n")) {
      blocks.add(new Block.Details("Query text", false, List.of(new Block.Code(text))));
    }
  }

  private Block.Branch branch(Finding.PlanLine line) {
    // No operator is to blame for a straggler.
    boolean hot = line.hot() && finding.kind().isSkew();
    Tone tone = hot ? Tone.BAD : line.inStage() ? Tone.PLAIN : Tone.MUTED;
    return new Block.Branch(line.depth(), line.name(), line.details(), tone);
  }
}
