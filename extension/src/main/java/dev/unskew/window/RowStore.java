package dev.unskew.window;

import dev.unskew.exec.RowSource;
import dev.unskew.spark.Versions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.ExternalAppendOnlyUnsafeRowArray;

/** A range's rows, for functions that read them more than once. It spills. */
final class RowStore {
  private final ExternalAppendOnlyUnsafeRowArray rows = Versions.rowArray();
  private int size;

  RowStore(RowSource source) {
    for (InternalRow row = source.next(); row != null; row = source.next()) {
      rows.add((UnsafeRow) row);
      size++;
    }
  }

  int size() {
    return size;
  }

  RowSource open() {
    return RowSource.of(rows.generateIterator());
  }

  /** The rows from {@code start} up to {@code end}. */
  RowSource open(int start, int end) {
    return start == end ? () -> null : RowSource.of(rows.generateIterator(start).take(end - start));
  }

  /** A copy of one row. */
  InternalRow get(int index) {
    return rows.generateIterator(index).next().copy();
  }

  void free() {
    rows.clear();
  }
}
