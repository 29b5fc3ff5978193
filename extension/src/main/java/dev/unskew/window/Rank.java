package dev.unskew.window;

import java.io.Serializable;

/**
 * A function of a row's position alone.
 *
 * @param field the result's place among the window's functions
 * @param buckets the argument of {@code ntile}
 */
record Rank(int field, Kind kind, int buckets) implements Serializable {
  enum Kind {
    ROW_NUMBER,
    NTILE,
    RANK,
    PERCENT_RANK,
    DENSE_RANK,
    CUME_DIST
  }
}
