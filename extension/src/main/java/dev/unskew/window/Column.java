package dev.unskew.window;

import org.apache.spark.sql.catalyst.InternalRow;

/** Computes some of a window's results, for each of a range's rows in turn. */
@FunctionalInterface
interface Column {
  /** {@code results} still holds what was written for the row before. */
  void write(InternalRow row, long index, InternalRow results);
}
