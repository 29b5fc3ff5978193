package dev.unskew.eventlog.model;

/** A task's share of each SQL metric, as pairs of accumulator id and value. */
public final class SqlMetrics {
  public static final SqlMetrics NONE = new SqlMetrics(new long[0]);

  private final long[] pairs;

  public SqlMetrics(long[] pairs) {
    this.pairs = pairs;
  }

  public int size() {
    return pairs.length / 2;
  }

  public long id(int index) {
    return pairs[2 * index];
  }

  public long value(int index) {
    return pairs[2 * index + 1];
  }

  /** The value for accumulator {@code id}. Spark leaves out a value of 0. */
  public long valueOf(long id) {
    for (int i = 0; i < size(); i++) {
      if (id(i) == id) {
        return value(i);
      }
    }
    return 0;
  }
}
