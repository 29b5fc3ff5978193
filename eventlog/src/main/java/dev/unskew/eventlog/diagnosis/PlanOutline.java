package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.diagnosis.Finding.PlanLine;
import dev.unskew.eventlog.plan.PlanNode;
import dev.unskew.eventlog.plan.PlanText;
import dev.unskew.eventlog.plan.Role;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A query's plan as lines, without wrappers, and cut down to the hot stage if it is large. */
final class PlanOutline {
  private static final int MAX_LINES = 80;
  private static final int MAX_DETAILS_LENGTH = 240;

  private final Site site;
  private final Secrets secrets;
  private final Set<PlanNode> inStage;
  private final boolean whole;
  private final List<PlanLine> lines = new ArrayList<>();

  private PlanOutline(Site site, Secrets secrets) {
    this.site = site;
    this.secrets = secrets;
    inStage = new HashSet<>(site.fragment().nodes());
    whole =
        site.fragment().plan().subtree().stream()
                .filter(node -> node.role() != Role.WRAPPER)
                .count()
            <= MAX_LINES;
  }

  static List<PlanLine> of(Site site, Secrets secrets) {
    PlanOutline outline = new PlanOutline(site, secrets);
    outline.add(outline.whole ? site.fragment().plan() : site.fragment().nodes().getFirst(), 0);
    return outline.lines;
  }

  private void add(PlanNode node, int depth) {
    boolean hot = node.equals(site.operator());
    if (!whole && !inStage.contains(node)) {
      return;
    }
    boolean shown = hot || (node.role() != Role.WRAPPER && lines.size() < MAX_LINES);
    if (shown) {
      String details = PlanText.withoutIds(secrets.hide(node.details()));
      lines.add(
          new PlanLine(
              depth,
              secrets.hide(node.name()),
              Secrets.clip(details, MAX_DETAILS_LENGTH),
              inStage.contains(node),
              hot));
    }
    for (PlanNode child : node.children()) {
      add(child, shown ? depth + 1 : depth);
    }
  }
}
