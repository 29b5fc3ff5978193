package dev.unskew.window;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The functions over one frame.
 *
 * @param lower null if the frame starts with the key
 * @param upper null if it ends with the key
 */
record Frame(@Nullable Edge lower, @Nullable Edge upper, List<Call> calls) implements Serializable {
  boolean isWholeKey() {
    return lower == null && upper == null;
  }

  boolean countsRows() {
    return lower instanceof Edge.Rows || upper instanceof Edge.Rows;
  }

  boolean slides() {
    return lower != null && upper != null;
  }

  /** The edge up to which later ranges need a range's last rows one by one, if they do. */
  @Nullable Edge reachBack() {
    Edge edge = lower != null ? lower : upper;
    return edge instanceof Edge.Rows rows && rows.offset() >= 0 ? null : unlessSummarized(edge);
  }

  /** The edge up to which earlier ranges need a range's first rows one by one, if they do. */
  @Nullable Edge reachAhead() {
    Edge edge = upper != null ? upper : lower;
    return edge instanceof Edge.Rows rows && rows.offset() <= 0 ? null : unlessSummarized(edge);
  }

  /** Only a range of nothing but ties has peers elsewhere, and their summaries stand for them. */
  private @Nullable Edge unlessSummarized(@Nullable Edge edge) {
    return edge instanceof Edge.Peers && !slides() ? null : edge;
  }

  boolean sharesRows() {
    return reachBack() != null || reachAhead() != null;
  }

  /** Whether a row's result needs no row after it and none before it but the fold's state. */
  boolean streams() {
    return lower == null && (upper == null || upper.equals(new Edge.Rows(0)));
  }
}
