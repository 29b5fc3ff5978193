package dev.unskew.report.logs;

import static dev.unskew.eventlog.diagnosis.Words.count;

import dev.unskew.core.Units;
import dev.unskew.eventlog.compare.Comparison;
import dev.unskew.eventlog.compare.Comparison.Pair;
import dev.unskew.eventlog.compare.Comparison.Totals;
import dev.unskew.eventlog.compare.Costs;
import dev.unskew.eventlog.compare.QueryRun;
import dev.unskew.eventlog.compare.Verdict;
import dev.unskew.eventlog.diagnosis.Words;
import dev.unskew.report.Block;
import dev.unskew.report.Block.Tone;
import dev.unskew.report.Document;
import dev.unskew.report.Report;
import dev.unskew.report.TaskPlot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Collectors;

/** The report of {@code unskew compare}. */
public record ComparisonReport(Comparison comparison) implements Report {
  private static final int QUERIES_IN_FULL = 20;
  private static final int QUERY_LENGTH = 70;
  private static final List<String> HEADER = List.of("", "Before", "After", "Change");

  /** The JSON form. */
  public record Json(
      int formatVersion,
      Totals before,
      Totals after,
      List<Pair> queries,
      List<QueryRun> onlyBefore,
      List<QueryRun> onlyAfter) {}

  @Override
  public Json json() {
    return new Json(
        FORMAT_VERSION,
        comparison.before(),
        comparison.after(),
        comparison.queries(),
        comparison.onlyBefore(),
        comparison.onlyAfter());
  }

  @Override
  public Document document() {
    List<Block> blocks = new ArrayList<>(List.of(verdict()));
    Totals before = comparison.before();
    Totals after = comparison.after();
    blocks.add(
        new Block.Facts(
            List.of(
                new Block.Fact("Before", describe(before)),
                new Block.Fact("After", describe(after)))));
    List<List<String>> totals = costRows(before.costs(), after.costs());
    totals.add(row("Lost to skew", before.skewMillis(), after.skewMillis(), Units::millis));
    blocks.add(new Block.Table(List.of("Whole run", "Before", "After", "Change"), totals));
    List<Pair> changed =
        comparison.queries().stream().filter(pair -> pair.verdict() != Verdict.UNCHANGED).toList();
    changed.stream().limit(QUERIES_IN_FULL).map(ComparisonReport::card).forEach(blocks::add);
    if (changed.size() > QUERIES_IN_FULL) {
      blocks.add(
          new Block.Paragraph(
              (changed.size() - QUERIES_IN_FULL) + " more changed; --format json lists them all.",
              Tone.MUTED));
    }
    unmatched("Only in the run before", comparison.onlyBefore(), blocks);
    unmatched("Only in the run after", comparison.onlyAfter(), blocks);
    return new Document(
        "Before and after: " + (after.name() == null ? after.id() : after.name()), blocks);
  }

  private Block.Paragraph verdict() {
    if (comparison.queries().isEmpty()) {
      return new Block.Paragraph(
          "No query is in both runs, so only their totals compare.", Tone.WARNING);
    }
    Map<Verdict, Integer> counts = new EnumMap<>(Verdict.class);
    comparison.queries().forEach(pair -> counts.merge(pair.verdict(), 1, Integer::sum));
    int alone = comparison.onlyBefore().size() + comparison.onlyAfter().size();
    String unmatched = alone == 0 ? "" : " Only one run has the other " + alone + ".";
    String tally =
        counts.entrySet().stream()
            .map(entry -> entry.getValue() + " " + inWords(entry.getKey()))
            .collect(Collectors.joining(", "));
    return new Block.Paragraph(
        count(comparison.queries().size(), "query") + " in both runs: " + tally + "." + unmatched,
        tone(comparison.queries().getFirst().verdict()));
  }

  private static String describe(Totals run) {
    String version = run.sparkVersion() == null ? "" : ", Spark " + run.sparkVersion();
    return run.id() + version + ". " + String.join(" ", run.warnings());
  }

  private static Block card(Pair pair) {
    QueryRun before = pair.before();
    QueryRun after = pair.after();
    List<List<String>> rows = new ArrayList<>();
    rows.add(plainRow("Stage", pair, run -> String.valueOf(run.stage())));
    rows.add(row("Slowest task", before.slowestMillis(), after.slowestMillis(), Units::millis));
    rows.add(
        plainRow(
            "Slowest / median", pair, run -> run.finished() ? Words.times(run.imbalance()) : "-"));
    rows.add(
        plainRow(
            "Hot task's share",
            pair,
            run -> run.hotShare() == null ? "-" : Units.percent(run.hotShare())));
    rows.addAll(costRows(before.costs(), after.costs()));
    TaskPlot first = TaskPlot.of("before", before.taskTimes());
    TaskPlot second = TaskPlot.of("after", after.taskTimes());
    return new Block.Section(
        pair.verdict().toString(),
        tone(pair.verdict()),
        Phrases.query(after.query(), QUERY_LENGTH),
        List.of(
            new Block.Paragraph(explain(pair)),
            first.scaledWith(second),
            second.scaledWith(first),
            new Block.Table(HEADER, rows)));
  }

  private static String explain(Pair pair) {
    QueryRun before = pair.before();
    QueryRun after = pair.after();
    String balance =
        "The slowest task is %s the median (good is within %dx)."
            .formatted(Words.times(after.imbalance()), Verdict.GOOD_IMBALANCE);
    String skew =
        after.skew() == null
            ? ""
            : " Stage %d shows %s; diagnose that log for the cause."
                .formatted(after.stage(), after.skew());
    String finishes = before.finished() ? "" : "It finishes now. ";
    String text =
        switch (pair.verdict()) {
          case BROKE -> "It finished before, and does not now.";
          case STILL_FAILING -> "It finished in neither run.";
          case FIXED -> finishes + "The fix worked: no task holds the query up.";
          case IMPROVED -> finishes + "Better, but not balanced. " + balance;
          case COST_MOVED ->
              "The tasks are balanced, but the query is slower: the fix costs more than the skew did.";
          case NEW_SKEW, STILL_SKEWED, SLOWER, FASTER, UNCHANGED -> balance;
        };
    return text + hotShareGrowth(before, after) + skew + movedCosts(pair);
  }

  private static String hotShareGrowth(QueryRun before, QueryRun after) {
    Double was = before.hotShare();
    Double now = after.hotShare();
    return after.skew() != null && was != null && now != null && now > 1.1 * was
        ? " The hot task's share grew from %s to %s."
            .formatted(Units.percent(was), Units.percent(now))
        : "";
  }

  /** A run that died did only part of its work, so its costs are no baseline. */
  private static String movedCosts(Pair pair) {
    Costs before = pair.before().costs();
    Costs after = pair.after().costs();
    List<String> risen = new ArrayList<>();
    if (after.cpuMillis() > 1.25 * before.cpuMillis() + 1000) {
      risen.add("CPU time");
    }
    if (after.shuffleBytes() > 1.25 * before.shuffleBytes() + (1 << 20)) {
      risen.add("shuffle");
    }
    if (after.spillBytes() > 1.25 * before.spillBytes() + (1 << 20)) {
      risen.add("spill");
    }
    return risen.isEmpty() || !pair.before().finished()
        ? ""
        : " Up by over a quarter: " + String.join(", ", risen) + ".";
  }

  private static void unmatched(String heading, List<QueryRun> runs, List<Block> blocks) {
    if (runs.isEmpty()) {
      return;
    }
    blocks.add(new Block.Heading(heading + " (" + runs.size() + ")"));
    blocks.add(
        new Block.Table(
            List.of("Query", "Time", "Finding"),
            runs.stream()
                .sorted(Comparator.comparingLong(run -> -run.costs().wallMillis()))
                .limit(QUERIES_IN_FULL)
                .map(run ->
                    List.of(
                        Phrases.query(run.query(), QUERY_LENGTH),
                        Units.millis(run.costs().wallMillis()),
                        (run.skew() == null ? "none" : run.skew().toString())
                            + (run.finished() ? "" : ", did not finish")))
                .toList()));
  }

  private static List<List<String>> costRows(Costs before, Costs after) {
    return new ArrayList<>(
        List.of(
            row("Time", before.wallMillis(), after.wallMillis(), Units::millis),
            row("Task time", before.taskMillis(), after.taskMillis(), Units::millis),
            row("CPU time", before.cpuMillis(), after.cpuMillis(), Units::millis),
            row("Shuffle written", before.shuffleBytes(), after.shuffleBytes(), Units::bytes),
            row("Spill (disk)", before.spillBytes(), after.spillBytes(), Units::bytes)));
  }

  private static List<String> row(
      String label, long before, long after, LongFunction<String> format) {
    String change =
        before == 0 || after == before
            ? "-"
            : (after > before ? "+" : "-") + Units.percent(Math.abs((double) after / before - 1));
    return List.of(label, format.apply(before), format.apply(after), change);
  }

  private static List<String> plainRow(String label, Pair pair, Function<QueryRun, String> cell) {
    return List.of(label, cell.apply(pair.before()), cell.apply(pair.after()), "");
  }

  private static String inWords(Verdict verdict) {
    return switch (verdict) {
      case NEW_SKEW -> "newly skewed";
      case COST_MOVED -> "balanced but slower";
      default -> verdict.toString().replace('-', ' ');
    };
  }

  private static Tone tone(Verdict verdict) {
    return switch (verdict) {
      case BROKE, STILL_FAILING, NEW_SKEW, SLOWER -> Tone.BAD;
      case COST_MOVED, STILL_SKEWED, IMPROVED -> Tone.WARNING;
      case FIXED, FASTER, UNCHANGED -> Tone.GOOD;
    };
  }
}
