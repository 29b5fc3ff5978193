package dev.unskew.eventlog.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The part of a plan that one stage runs: from the shuffles it reads to the one it writes. */
public final class Fragment {
  private static final Set<String> WRITE_METRICS =
      Set.of("shuffle records written", "shuffle bytes written", "data size");

  private final PlanNode plan;
  private final @Nullable PlanNode output;
  private final List<PlanNode> nodes = new ArrayList<>();
  private final Map<PlanNode, PlanNode> parents = new HashMap<>();

  private Fragment(PlanNode plan, @Nullable PlanNode output) {
    this.plan = plan;
    this.output = output;
    Deque<PlanNode> pending = new ArrayDeque<>(output == null ? List.of(plan) : output.children());
    while (!pending.isEmpty()) {
      PlanNode node = pending.pop();
      nodes.add(node);
      if (!isBoundary(node)) {
        for (PlanNode child : node.children().reversed()) {
          parents.put(child, node);
          pending.push(child);
        }
      }
    }
  }

  /** Cuts {@code plan} at its exchanges. */
  public static List<Fragment> allOf(PlanNode plan) {
    List<Fragment> fragments = new ArrayList<>(List.of(new Fragment(plan, null)));
    for (PlanNode node : plan.subtree()) {
      if (isBoundary(node)) {
        fragments.add(new Fragment(plan, node));
      }
    }
    return fragments;
  }

  private static boolean isBoundary(PlanNode node) {
    return node.role() == Role.SHUFFLE || node.role() == Role.BROADCAST;
  }

  /**
   * How surely this is the fragment of a stage whose tasks updated {@code metricIds}. If they all
   * died they updated none, and the names of its RDDs' {@code scopes} decide.
   */
  public long evidenceFor(Set<Long> metricIds, List<String> scopes) {
    long matches = output == null ? 0 : matches(output, metricIds, true);
    long named = 0;
    for (PlanNode node : nodes) {
      matches += matches(node, metricIds, false);
      named += scopes.contains(node.name()) ? 1 : 0;
    }
    return matches > 0 || metricIds.isEmpty() ? 1000 * matches + named : 0;
  }

  /** A shuffle's metrics belong to two stages: its writer's and its reader's. */
  private static long matches(PlanNode node, Set<Long> metricIds, boolean asWriter) {
    boolean shuffle = node.role() == Role.SHUFFLE;
    long matches = 0;
    for (Map.Entry<String, Long> metric : node.metrics().entrySet()) {
      if (metricIds.contains(metric.getValue())
          && (!shuffle || WRITE_METRICS.contains(metric.getKey()) == asWriter)) {
        matches++;
      }
    }
    return matches;
  }

  /** The whole query's plan. */
  public PlanNode plan() {
    return plan;
  }

  /** Its operators, parents first, down to the exchanges that it reads. */
  public List<PlanNode> nodes() {
    return nodes;
  }

  public List<PlanNode> nodes(Role role) {
    return nodes.stream().filter(node -> node.role() == role).toList();
  }

  /** The operators that {@code node}'s rows flow through in this stage, nearest first. */
  public List<PlanNode> above(PlanNode node) {
    List<PlanNode> path = new ArrayList<>();
    for (PlanNode at = parents.get(node); at != null; at = parents.get(at)) {
      path.add(at);
    }
    return path;
  }

  /** Whether {@code node} must get all of a key's rows in one task. */
  public boolean needsKeysTogether(PlanNode node) {
    return switch (node.role()) {
      case SHUFFLE_JOIN, WINDOW, GROUPED -> true;
      case AGGREGATE -> !isPartial(node);
      default -> false;
    };
  }

  private boolean isPartial(PlanNode aggregate) {
    if (!aggregate.text().contains("functions=[]")) {
      return aggregate.text().contains("partial_");
    }
    // The two halves of a DISTINCT read alike. The first leads straight into its own shuffle.
    return output != null
        && above(aggregate).stream().allMatch(node -> node.role() == Role.WRAPPER)
        && directShuffle(
                aggregate.children().isEmpty() ? aggregate : aggregate.children().getFirst())
            == null;
  }

  /** The shuffle that {@code node} is, apart from wrappers and a sort; or null. */
  public static @Nullable PlanNode directShuffle(PlanNode node) {
    PlanNode at = node;
    while (at.children().size() == 1
        && (at.role() == Role.WRAPPER
            || at.role() == Role.SORT
            || at.role() == Role.SHUFFLE_READ)) {
      at = at.children().getFirst();
    }
    return at.role() == Role.SHUFFLE ? at : null;
  }
}
