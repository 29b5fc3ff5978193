package dev.unskew.generated;

import dev.unskew.testing.TestSpark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Makes small skewed tables, all with the {@link Relation#COLUMNS same columns}. Rows with one
 * {@code id} are identical, so an order that ends in {@code id} leaves only one right answer.
 */
final class Tables {
  private final Dice dice;
  private final Domain keys;
  private final Domain order;
  private final boolean overflowing;
  private final String hotKey;
  private final List<String> definitions = new ArrayList<>();

  /** If {@code overflowing}, a few values of {@code n} are enough to overflow a sum. */
  Tables(Dice dice, Domain keys, Domain order, boolean overflowing) {
    this.dice = dice;
    this.keys = keys;
    this.order = order;
    this.overflowing = overflowing;
    this.hotKey = keys.value(dice);
  }

  /** Registers a new table. */
  Relation next() {
    int size = dice.pick(List.of(0, 1, 3, 8, 8, 15, 15, 30, 30, 30, 60, 60, 60, 90, 90, 90));
    int hotPercent = dice.pick(List.of(0, 30, 60, 60, 100));
    String tie = dice.oneIn(8) ? order.value(dice) : null;
    List<String> rows = new ArrayList<>();
    for (int id = 0; rows.size() < Math.max(size, 1); id++) {
      String key = dice.below(100) < hotPercent ? hotKey : keys.value(dice);
      String row = row(id, key, tie == null ? order.value(dice) : tie);
      rows.addAll(Collections.nCopies(dice.oneIn(6) ? 2 : 1, row));
    }
    String sql =
        "SELECT * FROM VALUES %s AS t(id, %s) WHERE %b"
            .formatted(String.join(", ", rows), Relation.COLUMNS, size > 0);
    String name = "t" + definitions.size();
    int mapTasks = dice.pick(List.of(1, 2, 3, 3, 5));
    TestSpark.table(name, sql, mapTasks);
    definitions.add("%s, in %d map tasks: %s".formatted(name, mapTasks, sql));
    return new Relation("SELECT * FROM " + name, List.of());
  }

  private String row(int id, String key, String orderKey) {
    // No term is negative, so that whether a sum overflows does not depend on its order.
    long number = overflowing && dice.oneIn(8) ? Long.MAX_VALUE / 3 : dice.below(10);
    return "(%dL, %s, %d, %s, bigint(%s), CAST(%s AS DECIMAL(10, 2)), string(%s))"
        .formatted(
            id,
            key,
            dice.below(3),
            orderKey,
            dice.oneIn(5) ? "NULL" : number,
            dice.oneIn(5) ? "NULL" : dice.below(2000) - 1000 + ".25",
            dice.oneIn(4) ? "'s" + dice.below(20) + "'" : "NULL");
  }

  @Override
  public String toString() {
    return String.join("\n", definitions);
  }
}
