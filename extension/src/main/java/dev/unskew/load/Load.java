package dev.unskew.load;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An operator's output and the work of getting it, partition by partition. Work is in nanoseconds
 * of one core, rough enough to tell hot from cold and a second from a minute.
 */
public final class Load {
  public final double[] rows;
  public final double[] bytes;

  /** The rows whose key has a NULL. */
  public final double[] nullRows;

  public final double[] work;

  /** The part of {@link #work} that goes into pairs of rows with a frequent key. */
  public final double[] pairWork;

  /** Work beyond {@link #work} that only Spark's plan has: sorting within one key. */
  public final double[] sparksExtraWork;

  /** The least rows of each frequent key, by its hash. */
  final Map<Integer, Double> keyRows = new HashMap<>();

  private double @Nullable [] largestKeyBytes;

  Load(int partitions) {
    rows = new double[partitions];
    bytes = new double[partitions];
    nullRows = new double[partitions];
    work = new double[partitions];
    pairWork = new double[partitions];
    sparksExtraWork = new double[partitions];
  }

  /** Whether what is left of a partition without its NULL keys is small beside them. */
  public boolean isMostlyNull(int partition) {
    return nullRows[partition] > 0.9 * rows[partition];
  }

  /** About how large the rows of the most frequent key in these partitions are, NULL aside. */
  public double largestKeyBytes(Span span) {
    if (largestKeyBytes == null) {
      double[] most = new double[rows.length];
      keyRows.forEach((key, count) -> {
        int p = partitionOf(key);
        most[p] = Math.max(most[p], bytes[p] * Math.min(1, count / Math.max(1, rows[p])));
      });
      largestKeyBytes = most;
    }
    return Arrays.stream(largestKeyBytes, span.start(), span.end()).max().orElse(0);
  }

  /** Adds another operator's rows and work. */
  Load plus(Load other) {
    for (int p = 0; p < rows.length; p++) {
      rows[p] += other.rows[p];
      bytes[p] += other.bytes[p];
      nullRows[p] += other.nullRows[p];
      work[p] += other.work[p];
      pairWork[p] += other.pairWork[p];
      sparksExtraWork[p] += other.sparksExtraWork[p];
    }
    other.keyRows.forEach((key, count) -> keyRows.merge(key, count, Double::sum));
    return this;
  }

  void charge(double perRow, double perByte) {
    for (int p = 0; p < rows.length; p++) {
      work[p] += perRow * rows[p] + perByte * bytes[p];
    }
  }

  /** Changes a partition's rows, and its bytes with them. */
  void setRows(int partition, double count) {
    bytes[partition] *= count / Math.max(1, rows[partition]);
    rows[partition] = count;
  }

  int partitionOf(int key) {
    return Math.floorMod(key, rows.length);
  }

  /** Each partition's rows that belong to frequent keys. */
  double[] frequentRows() {
    double[] frequent = nullRows.clone();
    keyRows.forEach((key, count) -> frequent[partitionOf(key)] += count);
    return frequent;
  }
}
