package dev.unskew.generated;

import dev.unskew.testing.Differential;
import dev.unskew.testing.Shop;
import java.util.List;
import java.util.Map;

/** Turns a seed into tables, a query over them and settings. */
final class GeneratedQuery {
  /** The step that a query is built around. */
  enum Focus {
    JOIN,
    WINDOW,
    AGGREGATE
  }

  private static final List<Map<String, String>> SETTINGS =
      List.of(
          Shop.EAGER_AQE,
          Map.of("spark.sql.shuffle.partitions", "2"),
          Map.of("spark.sql.shuffle.partitions", "9"),
          Map.of("spark.sql.adaptive.coalescePartitions.enabled", "false"),
          Map.of("spark.sql.adaptive.forceOptimizeSkewedJoin", "true"),
          Map.of("spark.sql.adaptive.autoBroadcastJoinThreshold", "1KB"),
          Map.of("spark.sql.codegen.wholeStage", "false"),
          Map.of("spark.sql.execution.useObjectHashAggregateExec", "false"),
          Map.of("spark.sql.objectHashAggregate.sortBased.fallbackThreshold", "1"),
          Map.of(
              "spark.sql.windowExec.buffer.in.memory.threshold", "2",
              "spark.sql.sortMergeJoinExec.buffer.in.memory.threshold", "2"));

  private final Dice dice;
  private final Domain keys;
  private final Domain orderKeys;
  private final boolean overflowing;
  private final Tables tables;

  private GeneratedQuery(long seed) {
    dice = new Dice(seed);
    keys = Domain.any(dice);
    orderKeys = Domain.any(dice);
    overflowing = dice.oneIn(8);
    tables = new Tables(dice, keys, orderKeys, overflowing);
  }

  /** Registers the tables, and returns the query for the caller to assert on. */
  static Differential of(Focus focus, long seed) {
    GeneratedQuery generator = new GeneratedQuery(31 * seed + focus.name().hashCode());
    Differential query = generator.query(focus);
    return query.from(focus + " seed " + seed + "\n" + generator.tables);
  }

  private Differential query(Focus focus) {
    // An overflow below the top may or may not be reached, as its parent reads all rows or stops.
    Differential query =
        overflowing ? Differential.query(step(focus, 0).sql()) : underAParent(step(focus, 2));
    query.with("spark.sql.ansi.enabled", dice.oneIn(2));
    SETTINGS.stream().filter(each -> dice.oneIn(7)).forEach(query::with);
    return query;
  }

  private Relation step(Focus focus, int depth) {
    return switch (focus) {
      case JOIN -> Joins.of(dice, input(depth), input(depth - 1));
      case WINDOW -> Windows.of(dice, orderKeys, input(depth));
      case AGGREGATE -> Aggregates.of(dice, keys, orderKeys, input(depth));
    };
  }

  private Relation input(int depth) {
    return depth > 0 && dice.oneIn(3)
        ? step(dice.pick(List.of(Focus.JOIN, Focus.JOIN, Focus.WINDOW, Focus.AGGREGATE)), depth - 1)
        : tables.next();
  }

  /** Most of these rely on the partitioning or the order of what is below them. */
  private Differential underAParent(Relation child) {
    String rows = child.asInput();
    return switch (dice.below(12)) {
      case 0 -> Differential.query("SELECT count(*), bit_xor(id) FROM " + rows);
      case 1 ->
          Differential.query("SELECT count(*), bit_xor(id), max(s) FROM " + rows + " GROUP BY k");
      case 2 ->
          Differential.query("SELECT id, rank() OVER (PARTITION BY k ORDER BY o) FROM " + rows);
      case 3 -> Differential.query("SELECT id FROM " + rows + " ORDER BY o, id").ordered();
      case 4 ->
          Differential.query("SELECT id FROM " + rows + " ORDER BY k, id LIMIT 20 OFFSET 2")
              .ordered();
      case 5 ->
          Differential.query(
              "SELECT id FROM %1$s WHERE j > 0 UNION ALL SELECT -j FROM %1$s".formatted(rows));
      default -> Differential.query(child.sql());
    };
  }
}
