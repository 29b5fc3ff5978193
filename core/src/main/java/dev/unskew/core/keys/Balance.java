package dev.unskew.core.keys;

import java.util.Arrays;

/**
 * How a shuffle would spread the rows, by Spark's own hash.
 *
 * @param usefulCores the most cores that shorten the stage, which waits for its largest partition
 */
public record Balance(int partitions, long largestRows, long medianRows, long usefulCores) {

  /** The balance of partitions with these row counts, each scaled by a factor. */
  public static Balance of(long[] rows, double scale) {
    long[] sorted = rows.clone();
    Arrays.sort(sorted);
    long largest = sorted[sorted.length - 1];
    return new Balance(
        rows.length,
        Math.round(largest * scale),
        Math.round(sorted[sorted.length / 2] * scale),
        largest == 0 ? 0 : (long) Math.ceil((double) Arrays.stream(rows).sum() / largest));
  }
}
