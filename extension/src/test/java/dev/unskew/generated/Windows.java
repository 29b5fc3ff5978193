package dev.unskew.generated;

import java.util.List;
import java.util.stream.Stream;

/** Window functions, frames and orders, in the combinations that have one right answer. */
final class Windows {
  private static final List<String> AGGREGATES =
      List.of(
          "sum(n)",
          "sum(n)",
          "sum(d)",
          "avg(d)",
          "count(*)",
          "count(s)",
          "min(s)",
          "max(d)",
          "bit_xor(n)",
          "bool_or(n > 7)",
          "max_by(s, id)",
          "approx_count_distinct(d)");

  private final Dice dice;
  private final boolean numericOrder;
  private final Window main;

  private record Window(String partitioning, String order) {
    String over(String function, String rest) {
      return function + " OVER (" + partitioning + order + rest + ")";
    }
  }

  private Windows(Dice dice, Domain orderKeys) {
    this.dice = dice;
    this.numericOrder = orderKeys.numeric();
    this.main = anyWindow();
  }

  static Relation of(Dice dice, Domain orderKeys, Relation input) {
    List<String> functions =
        Stream.generate(new Windows(dice, orderKeys)::function).limit(1 + dice.below(3)).toList();
    return Relation.select("*", functions, "FROM " + input.asInput());
  }

  private Window anyWindow() {
    return new Window(
        dice.pick("PARTITION BY k", "PARTITION BY k", "PARTITION BY k, j", ""),
        " ORDER BY o" + dice.maybe(" DESC") + dice.pick("", " NULLS FIRST", " NULLS LAST"));
  }

  /**
   * Functions that tell identical rows apart all use one window. Two windows could each take such
   * rows in either order, and pair their results either way.
   */
  private String function() {
    Window any = dice.oneIn(3) ? anyWindow() : main;
    return switch (dice.below(8)) {
      case 0 -> main.over(dice.pick("row_number()", "ntile(" + (1 + offset()) + ")"), ", id");
      case 1 -> main.over(neighbour(), ", id");
      case 2 -> main.over(value(), ", id" + dice.maybe(frame("ROWS", true)));
      case 3 -> main.over(dice.pick(AGGREGATES), ", id" + frame("ROWS", true));
      case 4 -> any.over(dice.pick("rank()", "dense_rank()", "percent_rank()", "cume_dist()"), "");
      case 5 -> any.over(dice.pick(AGGREGATES), frame("RANGE", numericOrder));
      case 6 -> any.over(dice.pick(AGGREGATES), "");
      default -> new Window(any.partitioning(), "").over(dice.pick(AGGREGATES), "");
    };
  }

  private String neighbour() {
    return "%s(s, %d%s)%s"
        .formatted(
            dice.pick("lag", "lead"),
            offset(),
            dice.maybe(", 'none'"),
            dice.maybe(" IGNORE NULLS"));
  }

  private String value() {
    return dice.pick("first(s)", "last(s)", "nth_value(s, " + (1 + offset()) + ")")
        + dice.maybe(" IGNORE NULLS");
  }

  private String frame(String unit, boolean withOffsets) {
    int from = withOffsets ? offset() * (dice.oneIn(4) ? 1 : -1) : 0;
    int to = withOffsets && !dice.oneIn(3) ? from + offset() : Math.max(from, 0);
    return " %s BETWEEN %s AND %s"
        .formatted(
            unit,
            dice.oneIn(3) ? "UNBOUNDED PRECEDING" : bound(from),
            dice.oneIn(4) ? "UNBOUNDED FOLLOWING" : bound(to));
  }

  private static String bound(int offset) {
    return offset == 0
        ? "CURRENT ROW"
        : Math.abs(offset) + (offset < 0 ? " PRECEDING" : " FOLLOWING");
  }

  /** Mostly short, but at times longer than a range or than the whole key. */
  private int offset() {
    return dice.pick(List.of(0, 1, 1, 2, 3, 5, 20, 200));
  }
}
