package dev.unskew.aggregate;

import org.apache.spark.sql.catalyst.InternalRow;

/** One function's state over consecutive rows, which can be saved and merged. Not thread-safe. */
public interface Fold {
  void reset();

  void add(InternalRow row);

  /** Takes in the saved state of the rows that follow those so far. */
  void merge(byte[] later);

  byte[] save();

  /** Writes the result for the {@code current} row into one field of {@code target}. */
  void write(InternalRow current, InternalRow target);

  /** Throws if Spark, having added the same rows one by one, would have by now. */
  default void check() {}
}
