package dev.unskew.eventlog.compare;

import dev.unskew.eventlog.compare.Run.Entry;
import dev.unskew.eventlog.plan.Signature;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Pairs the queries of two runs. A fix changes a plan's operators, and often the query's text, but
 * rarely what it reads or the columns that it uses. Equal candidates pair off in order.
 */
final class Matcher {
  static final int NONE = -1;

  private static final double MIN_LIKENESS = 0.5;

  /** Keeps the search linear where thousands of queries changed. */
  private static final int MAX_CANDIDATES = 200;

  private final List<Entry> before;
  private final List<Entry> after;
  private final int[] partners;
  private final BitSet taken = new BitSet();

  private Matcher(List<Entry> before, List<Entry> after) {
    this.before = before;
    this.after = after;
    partners = new int[before.size()];
    Arrays.fill(partners, NONE);
  }

  /** For each of {@code before}, its index in {@code after}, or {@link #NONE}. */
  static int[] match(List<Entry> before, List<Entry> after) {
    Matcher matcher = new Matcher(before, after);
    matcher.pairEqual(entry -> List.of(description(entry), entry.signature()));
    matcher.pairEqual(
        entry -> List.of(Signature.withoutDigits(description(entry)), entry.signature()));
    matcher.pairAlike();
    return matcher.partners;
  }

  private void pairEqual(Function<Entry, Object> identity) {
    Map<Object, Deque<Integer>> waiting = new HashMap<>();
    for (int i = taken.nextClearBit(0); i < after.size(); i = taken.nextClearBit(i + 1)) {
      waiting.computeIfAbsent(identity.apply(after.get(i)), _ -> new ArrayDeque<>()).add(i);
    }
    for (int i = 0; i < partners.length; i++) {
      Deque<Integer> equal =
          partners[i] == NONE ? waiting.get(identity.apply(before.get(i))) : null;
      if (equal != null && !equal.isEmpty()) {
        pair(i, equal.remove());
      }
    }
  }

  private void pairAlike() {
    record Candidate(int before, int after, double likeness) {}
    List<Integer> free = new ArrayList<>();
    for (int j = taken.nextClearBit(0); j < after.size(); j = taken.nextClearBit(j + 1)) {
      free.add(j);
    }
    List<Candidate> candidates = new ArrayList<>();
    int rank = 0;
    for (int i = 0; i < partners.length; i++) {
      if (partners[i] == NONE) {
        int from =
            Math.clamp(rank++ - MAX_CANDIDATES / 2, 0, Math.max(0, free.size() - MAX_CANDIDATES));
        for (int j : free.subList(from, Math.min(free.size(), from + MAX_CANDIDATES))) {
          double likeness = likeness(before.get(i), after.get(j));
          if (likeness >= MIN_LIKENESS) {
            candidates.add(new Candidate(i, j, likeness));
          }
        }
      }
    }
    candidates.sort(Comparator.comparingDouble(Candidate::likeness).reversed());
    for (Candidate candidate : candidates) {
      if (partners[candidate.before()] == NONE && !taken.get(candidate.after())) {
        pair(candidate.before(), candidate.after());
      }
    }
  }

  /** A description alone is not enough: "count at NativeMethodAccessorImpl" names many queries. */
  private static double likeness(Entry one, Entry other) {
    double likeness = one.signature().likeness(other.signature());
    if (description(one).equals(description(other))) {
      return likeness + 0.3;
    }
    boolean alike =
        Signature.withoutDigits(description(one))
            .equals(Signature.withoutDigits(description(other)));
    return alike ? likeness + 0.2 : likeness;
  }

  private void pair(int beforeIndex, int afterIndex) {
    partners[beforeIndex] = afterIndex;
    taken.set(afterIndex);
  }

  private static String description(Entry entry) {
    return entry.run().query().description();
  }
}
