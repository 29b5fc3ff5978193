package dev.unskew.generated;

import java.util.List;
import java.util.stream.Stream;

/** Plain, distinct and heavy aggregates, alone and side by side. */
final class Aggregates {
  private static final List<String> PLAIN =
      List.of(
          "sum(n)",
          "sum(d)",
          "avg(d)",
          "count(s)",
          "min(s)",
          "count(DISTINCT d)",
          "sum(d) FILTER (WHERE j = 1)");

  private static final List<String> HEAVY =
      List.of(
          "median(d)",
          "percentile(n, array(0, 0.25, 1))",
          "percentile(d, 0.7, nvl(j, 1))",
          "percentile_cont(0.1) WITHIN GROUP (ORDER BY d DESC)",
          "percentile_disc(0.5) WITHIN GROUP (ORDER BY n)",
          "median(n) FILTER (WHERE j > 0)",
          // Any of the most frequent values is right, and two values that tie have the same count.
          "IF(mode(j > 0), count_if(j > 0), count_if(j = 0))",
          "size(collect_set(d))",
          "array_sort(collect_set(s))",
          "array_sort(collect_list(n))");

  private Aggregates() {}

  static Relation of(Dice dice, Domain keys, Domain orderKeys, Relation input) {
    List<String> functions =
        Stream.generate(() -> dice.pick(dice.oneIn(2) ? PLAIN : HEAVY))
            .limit(1 + dice.below(3))
            .toList();
    String grouping = dice.pick("k", "k", "k", "k, j", "");
    String key = grouping.isEmpty() ? keys.value(dice) : keys.canonical("k");
    String columns =
        "bit_xor(id) AS id, %s AS k, max(j) AS j, %s AS o, count(*) AS n, min(d) AS d, string(max(j)) AS s"
            .formatted(key, orderKeys.value(dice));
    // Two groups may share an id, so the key goes into it as a result.
    return Relation.select(
        columns,
        Stream.concat(functions.stream(), Stream.of(key, "count(*)", "min(d)", "max(j)")).toList(),
        "FROM " + input.asInput() + (grouping.isEmpty() ? "" : " GROUP BY " + grouping));
  }
}
