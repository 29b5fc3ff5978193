package dev.unskew.load;

/** Consecutive shuffle partitions, from {@code start} up to {@code end}. */
public record Span(int start, int end) {
  public static Span of(int partition) {
    return new Span(partition, partition + 1);
  }

  public double sum(double[] byPartition) {
    double sum = 0;
    for (int partition = start; partition < end; partition++) {
      sum += byPartition[partition];
    }
    return sum;
  }
}
