package dev.unskew.eventlog.compare;

import static dev.unskew.eventlog.model.Application.NOTICEABLE_MILLIS;

import dev.unskew.eventlog.diagnosis.Words;

/** What became of one query, from the worst news to none. */
public enum Verdict {
  /** It finished before, and now does not. */
  BROKE,
  /** It finished in neither run. */
  STILL_FAILING,
  /** It was balanced, and now is skewed. */
  NEW_SKEW,
  SLOWER,
  /** The skew is gone, but the query takes longer. */
  COST_MOVED,
  STILL_SKEWED,
  /** Faster, or finishing at last, but not yet balanced. */
  IMPROVED,
  /** It was skewed or died, and now is balanced. */
  FIXED,
  FASTER,
  UNCHANGED;

  /** A balanced stage's slowest task is within this many times its median. */
  public static final int GOOD_IMBALANCE = 3;

  /** Two runs of one query differ by this much anyway. */
  private static final double NOISE = 0.1;

  static Verdict of(QueryRun before, QueryRun after) {
    if (!after.finished()) {
      return before.finished() ? BROKE : STILL_FAILING;
    }
    boolean balanced =
        after.skew() == null
            && (after.imbalance() <= GOOD_IMBALANCE
                || after.slowestMillis() < after.medianMillis() + NOTICEABLE_MILLIS);
    if (!before.finished()) {
      return balanced ? FIXED : IMPROVED;
    }
    boolean slower = grew(before.costs().wallMillis(), after.costs().wallMillis(), NOISE);
    boolean faster = grew(after.costs().wallMillis(), before.costs().wallMillis(), NOISE);
    if (before.skew() == null) {
      if (after.skew() != null) {
        return NEW_SKEW;
      }
      return slower ? SLOWER : faster ? FASTER : UNCHANGED;
    }
    if (balanced) {
      return slower ? COST_MOVED : FIXED;
    }
    return slower ? SLOWER : faster ? IMPROVED : STILL_SKEWED;
  }

  /** Whether a time grew by more than {@code fraction}, and by enough to notice. */
  static boolean grew(long before, long after, double fraction) {
    return after > before * (1 + fraction) && after >= before + NOTICEABLE_MILLIS;
  }

  @Override
  public String toString() {
    return Words.id(this);
  }
}
