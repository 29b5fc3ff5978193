package dev.unskew.eventlog.plan;

import java.util.List;
import java.util.Locale;

/**
 * How an exchange deals out rows.
 *
 * @param keys the expressions that choose a row's partition; empty for round robin or a single one
 * @param partitions 0 if the plan does not say
 */
public record Partitioning(List<String> keys, int partitions, boolean byRange, Origin origin) {
  /** Who asked for the shuffle. */
  public enum Origin {
    PLANNER,
    /** The user, with {@code repartition(columns)}. */
    USER,
    /** The user, who also chose the number of partitions. */
    USER_WITH_COUNT,
    REBALANCE
  }

  public static Partitioning of(PlanNode exchange) {
    String text = exchange.text();
    String opening = "partitioning(";
    int at = text.toLowerCase(Locale.ROOT).indexOf(opening);
    if (at < 0) {
      return new Partitioning(List.of(), text.contains("Single") ? 1 : 0, false, origin(text));
    }
    List<String> arguments = PlanText.arguments(text.substring(at + opening.length()));
    boolean counted = !arguments.isEmpty() && arguments.getLast().matches("\\d{1,9}");
    return new Partitioning(
        arguments.stream()
            .limit(arguments.size() - (counted ? 1 : 0))
            .map(key -> key.replaceFirst(" (ASC|DESC) NULLS (FIRST|LAST)$", ""))
            .toList(),
        counted ? Integer.parseInt(arguments.getLast()) : 0,
        text.startsWith("range", at - "range".length()),
        origin(text));
  }

  private static Origin origin(String text) {
    if (text.contains(", REBALANCE_")) {
      return Origin.REBALANCE;
    }
    if (text.contains("_NUM, ") || text.contains("RoundRobin")) {
      return Origin.USER_WITH_COUNT;
    }
    return text.contains(", REPARTITION") ? Origin.USER : Origin.PLANNER;
  }
}
