package dev.unskew.aggregate;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.util.ArrayData;

/**
 * Thins a group's sorted values down to a few, weighted so that Spark's own function gives the same
 * percentiles from them.
 *
 * <p>A percentile reads only the group's size and the values at one or two ranks. So the value at
 * each rank that could be read takes the weight of all ranks since the one before.
 */
public final class PercentileRanks implements Serializable {
  private static final long serialVersionUID = 1;

  /** Covers every way in which Spark's percentile functions round a rank. */
  private static final int MARGIN = 2;

  private final double[] percentages;
  private long groupSize = -1;
  private long[] ranks = {};

  public PercentileRanks(PercentileBase function) {
    Object value = function.percentageExpression().eval(null);
    percentages =
        value instanceof ArrayData array ? array.toDoubleArray() : new double[] {(Double) value};
  }

  /** The weight for a value that holds the ranks after {@code before} up to {@code last}. */
  public long weight(long before, long last, long size) {
    if (size != groupSize) {
      groupSize = size;
      ranks = ranksRead(size);
    }
    return highestUpTo(last) - highestUpTo(before);
  }

  private long[] ranksRead(long size) {
    LongStream nearby =
        Arrays.stream(percentages)
            .mapToLong(percentage -> (long) (percentage * size))
            .flatMap(rank -> LongStream.rangeClosed(rank - MARGIN, rank + MARGIN))
            .flatMap(rank -> LongStream.of(rank, size + 1 - rank)); // For a descending order.
    return LongStream.concat(LongStream.of(0, size), nearby)
        .filter(rank -> rank >= 0 && rank <= size)
        .sorted()
        .distinct()
        .toArray();
  }

  private long highestUpTo(long rank) {
    int found = Arrays.binarySearch(ranks, rank);
    return ranks[found >= 0 ? found : -found - 2];
  }
}
