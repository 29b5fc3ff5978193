package dev.unskew.eventlog.compare;

import dev.unskew.core.Units;
import dev.unskew.eventlog.diagnosis.Diagnosis;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Two runs, query by query. docs/schema/compare.schema.json describes each field.
 *
 * @param queries the worst news first
 */
public record Comparison(
    Totals before,
    Totals after,
    List<Pair> queries,
    List<QueryRun> onlyBefore,
    List<QueryRun> onlyAfter) {

  /** One whole run. */
  public record Totals(
      String id,
      @Nullable String name,
      @Nullable String sparkVersion,
      int unfinishedQueries,
      long skewMillis,
      Costs costs,
      List<String> warnings) {

    static Totals of(Run run) {
      Diagnosis diagnosis = run.diagnosis();
      return new Totals(
          diagnosis.label(),
          diagnosis.name(),
          diagnosis.sparkVersion(),
          (int) run.queries().stream().filter(entry -> !entry.run().finished()).count(),
          diagnosis.skewMillis(),
          run.costs(),
          diagnosis.warnings());
    }
  }

  /** One query in both runs. */
  public record Pair(Verdict verdict, QueryRun before, QueryRun after) {
    long changeMillis() {
      return Math.abs(after.costs().wallMillis() - before.costs().wallMillis());
    }

    /** The time of a run that died is no baseline. */
    boolean regressed(double tolerance) {
      return before.finished()
          && (!after.finished()
              || Verdict.grew(before.costs().wallMillis(), after.costs().wallMillis(), tolerance));
    }
  }

  public static Comparison of(Run before, Run after) {
    int[] partners = Matcher.match(before.queries(), after.queries());
    List<Pair> pairs = new ArrayList<>();
    List<QueryRun> onlyBefore = new ArrayList<>();
    BitSet matched = new BitSet();
    for (int i = 0; i < partners.length; i++) {
      QueryRun earlier = before.queries().get(i).run();
      if (partners[i] == Matcher.NONE) {
        onlyBefore.add(earlier);
      } else {
        QueryRun later = after.queries().get(partners[i]).run();
        pairs.add(new Pair(Verdict.of(earlier, later), earlier, later));
        matched.set(partners[i]);
      }
    }
    List<QueryRun> onlyAfter = new ArrayList<>();
    for (int i = matched.nextClearBit(0);
        i < after.queries().size();
        i = matched.nextClearBit(i + 1)) {
      onlyAfter.add(after.queries().get(i).run());
    }
    pairs.sort(Comparator.comparing(Pair::verdict).thenComparingLong(pair -> -pair.changeMillis()));
    return new Comparison(Totals.of(before), Totals.of(after), pairs, onlyBefore, onlyAfter);
  }

  /**
   * What got worse by more than {@code tolerance}, a fraction, in a sentence each. Their sum counts
   * too, since a fix can move its cost into a query of its own.
   */
  public List<String> regressions(double tolerance) {
    List<String> regressions = new ArrayList<>();
    for (Pair pair : queries) {
      if (pair.regressed(tolerance)) {
        regressions.add(
            pair.after().query().label()
                + (pair.after().finished()
                    ? change(pair.before().costs().wallMillis(), pair.after().costs().wallMillis())
                    : " no longer finishes"));
      }
    }
    for (QueryRun added : onlyAfter) {
      if (!added.finished()) {
        regressions.add(added.query().label() + " is new, and does not finish");
      }
    }
    long beforeMillis =
        queryMillis(queries.stream().map(Pair::before).toList()) + queryMillis(onlyBefore);
    long afterMillis =
        queryMillis(queries.stream().map(Pair::after).toList()) + queryMillis(onlyAfter);
    if (regressions.isEmpty()
        && before.unfinishedQueries() == 0
        && Verdict.grew(beforeMillis, afterMillis, tolerance)) {
      regressions.add("the queries together" + change(beforeMillis, afterMillis));
    }
    return regressions;
  }

  private static long queryMillis(List<QueryRun> runs) {
    return runs.stream().mapToLong(run -> run.costs().wallMillis()).sum();
  }

  private static String change(long before, long after) {
    return " went from " + Units.millis(before) + " to " + Units.millis(after);
  }
}
