package dev.unskew.eventlog.plan;

import java.util.HashSet;
import java.util.Set;

/** What a query reads and which columns it uses: the parts of a plan that a fix leaves alone. */
public record Signature(Set<String> sources, Set<String> columns) {
  public static final Signature NONE = new Signature(Set.of(), Set.of());

  public static Signature of(PlanNode plan) {
    Set<String> sources = new HashSet<>();
    Set<String> columns = new HashSet<>();
    for (PlanNode node : plan.subtree()) {
      PlanText.addColumns(node.text(), columns);
      if (node.children().isEmpty()) {
        sources.add(withoutDigits(node.name() + " " + node.location()));
      }
    }
    return new Signature(Set.copyOf(sources), Set.copyOf(columns));
  }

  /** Dates and run numbers change from night to night. */
  public static String withoutDigits(String text) {
    StringBuilder kept = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      if (!Character.isDigit(text.charAt(i))) {
        kept.append(text.charAt(i));
      }
    }
    return kept.toString();
  }

  /** From 0, for nothing in common, to 1. */
  public double likeness(Signature other) {
    return (overlap(sources, other.sources) + 2 * overlap(columns, other.columns)) / 3;
  }

  private static double overlap(Set<String> some, Set<String> others) {
    int shared = 0;
    for (String name : some) {
      shared += others.contains(name) ? 1 : 0;
    }
    return shared == 0 ? 0 : (double) shared / (some.size() + others.size() - shared);
  }
}
