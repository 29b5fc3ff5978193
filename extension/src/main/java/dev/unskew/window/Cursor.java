package dev.unskew.window;

import dev.unskew.exec.RowSource;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** A position among numbered rows. */
final class Cursor {
  private final RowSource rows;
  private @Nullable InternalRow row;
  private long index;

  Cursor(RowSource rows, long firstIndex) {
    this.rows = rows;
    this.row = rows.next();
    this.index = firstIndex;
  }

  /** The row here, or null at the end. */
  @Nullable InternalRow row() {
    return row;
  }

  /** The row here, unless it lies beyond the edge. */
  @Nullable InternalRow rowUpTo(Edge.Marker edge) {
    return row != null && edge.compare(row, index) <= 0 ? row : null;
  }

  long index() {
    return index;
  }

  void advance() {
    row = rows.next();
    index++;
  }
}
