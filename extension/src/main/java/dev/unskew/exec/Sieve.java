package dev.unskew.exec;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Keeps one of several shares of some rows, the same share in whatever order they arrive.
 *
 * @param dealsCopies whether to deal identical rows out in turn, which takes a counter for each
 */
public record Sieve(int share, int shares, boolean dealsCopies) implements Serializable {
  public static final Sieve EVERYTHING = new Sieve(0, 1, false);

  /** Wide rows are seldom identical, and counting them would take their size in memory. */
  private static final int WIDEST_COUNTED_ROW = 64;

  public RowSource sift(RowSource rows) {
    if (shares == 1) {
      return rows;
    }
    Map<UnsafeRow, Integer> copies = new HashMap<>();
    return rows.map(row -> {
      UnsafeRow bytes = (UnsafeRow) row;
      long turn = bytes.hashCode();
      if (dealsCopies && bytes.getSizeInBytes() <= WIDEST_COUNTED_ROW) {
        turn += copies.merge(bytes.copy(), 1, Integer::sum);
      }
      return Math.floorMod(turn, shares) == share ? row : null;
    });
  }
}
