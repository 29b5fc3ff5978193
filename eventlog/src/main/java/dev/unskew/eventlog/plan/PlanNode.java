package dev.unskew.eventlog.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/** One operator of a physical plan. Two that read alike are still two, so identity is equality. */
public final class PlanNode {
  private final String name;
  private final String text;
  private final String location;
  private final List<PlanNode> children;
  private final Map<String, Long> metrics;

  /** {@code metrics} gives the accumulator id for each metric's name. */
  public PlanNode(
      String name,
      String text,
      String location,
      List<PlanNode> children,
      Map<String, Long> metrics) {
    this.name = name;
    this.text = text;
    this.location = location;
    this.children = children;
    this.metrics = metrics;
  }

  /** Such as "SortMergeJoin" or "Scan parquet", without flags. */
  public String name() {
    return name.replace("(skew=true)", "");
  }

  public Role role() {
    String[] words = name.split(" ", 3);
    return Role.of(words.length > 1 && words[0].equals("Execute") ? words[1] : words[0]);
  }

  /** The operator's line in EXPLAIN. */
  public String text() {
    return text;
  }

  /** The line without the operator's name. */
  public String details() {
    return text.startsWith(name) ? text.substring(name.length()).strip() : text;
  }

  /** For a file scan, Spark's description of its paths; otherwise empty. */
  public String location() {
    return location;
  }

  public List<PlanNode> children() {
    return children;
  }

  public Map<String, Long> metrics() {
    return metrics;
  }

  /** The accumulator id of a metric, or -1. */
  public long metric(String metricName) {
    return metrics.getOrDefault(metricName, -1L);
  }

  /** This operator and all below it, parents first. */
  public List<PlanNode> subtree() {
    List<PlanNode> nodes = new ArrayList<>();
    Deque<PlanNode> pending = new ArrayDeque<>(List.of(this));
    while (!pending.isEmpty()) {
      PlanNode node = pending.pop();
      nodes.add(node);
      node.children.reversed().forEach(pending::push);
    }
    return nodes;
  }
}
