package dev.unskew.core.keys;

import java.util.List;

/**
 * A check that no key holds more than a share of its table's rows.
 *
 * @param limit from 0 to 1
 */
public record Gate(double limit, boolean passed) {

  /** Fails if a key of any of the tables is surely above the limit. */
  public static Gate of(double limit, List<KeyProfile> tables) {
    return new Gate(limit, tables.stream().noneMatch(table -> isSurelyAbove(limit, table)));
  }

  /** Whether a profile's bounds leave the answer open. */
  public static boolean isInDoubt(double limit, KeyProfile table) {
    long most =
        table.keys().stream().mapToLong(KeyCount::atMost).reduce(table.unlistedAtMost(), Math::max);
    return (double) most / table.rows() > limit && !isSurelyAbove(limit, table);
  }

  private static boolean isSurelyAbove(double limit, KeyProfile table) {
    return table.keys().stream().anyMatch(key -> (double) key.atLeast() / table.rows() > limit);
  }
}
