package dev.unskew.window;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.spark.Exprs;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;

/** One end of a frame, relative to the current row. */
sealed interface Edge extends Serializable {
  Marker marker(List<Attribute> input);

  /** An edge at its place for one current row. Rows are numbered along the order. */
  interface Marker {
    /** {@code current} must stay as it is until the next call. */
    void moveTo(InternalRow current, long index);

    /** Negative if the row lies before the edge, zero on it, positive beyond it. */
    int compare(InternalRow row, long index);
  }

  /** So many rows after the current one. */
  record Rows(long offset) implements Edge {
    @Override
    public Marker marker(List<Attribute> input) {
      return new Marker() {
        private long edge;

        @Override
        public void moveTo(InternalRow current, long index) {
          edge = index + offset;
        }

        @Override
        public int compare(InternalRow row, long index) {
          return Long.compare(index, edge);
        }
      };
    }
  }

  /** The rows that tie with the current one. */
  record Peers(List<SortOrder> order) implements Edge {
    @Override
    public Marker marker(List<Attribute> input) {
      BaseOrdering ordering = RowOrdering.create(seq(order), seq(input));
      return new Marker() {
        private InternalRow edge = InternalRow.empty();

        @Override
        public void moveTo(InternalRow current, long index) {
          edge = current;
        }

        @Override
        public int compare(InternalRow row, long index) {
          return ordering.compare(row, edge);
        }
      };
    }
  }

  /** The rows whose order key is {@code shifted} of the current one. */
  record Value(SortOrder order, Expression shifted) implements Edge {
    @Override
    public Marker marker(List<Attribute> input) {
      MutableProjection valueOf = Exprs.mutableProjection(List.of(order.child()), input);
      MutableProjection edgeOf = Exprs.mutableProjection(List.of(shifted), input);
      SortOrder byValue =
          new SortOrder(
              new BoundReference(0, order.dataType(), true),
              order.direction(),
              order.nullOrdering(),
              seq(List.of()));
      BaseOrdering ordering = RowOrdering.create(seq(List.of(byValue)), seq(List.of()));
      return new Marker() {
        private InternalRow edge = InternalRow.empty();

        @Override
        public void moveTo(InternalRow current, long index) {
          edge = edgeOf.apply(current);
        }

        @Override
        public int compare(InternalRow row, long index) {
          return ordering.compare(valueOf.apply(row), edge);
        }
      };
    }
  }
}
