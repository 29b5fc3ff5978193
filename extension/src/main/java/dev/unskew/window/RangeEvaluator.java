package dev.unskew.window;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.exec.RowSource;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.jspecify.annotations.Nullable;

/** The second pass over a range: its sorted rows, each with the window's results. */
final class RangeEvaluator implements RowSource {
  private final long expectedRows;
  private final Column[] columns;
  private final InternalRow results;
  private final UnsafeProjection output;
  private final JoinedRow joined = new JoinedRow();
  private final RowSource sorted;
  private RowSource rows;
  private @Nullable RowStore store;
  private long index;

  RangeEvaluator(WindowFunctions functions, Neighbours neighbours, RowSource sorted) {
    this.sorted = sorted;
    this.rows = sorted;
    expectedRows = neighbours.summary(neighbours.range.task()).rows();
    Supplier<RowStore> own = this::store;
    List<Column> all = new ArrayList<>();
    if (!functions.ranks.isEmpty()) {
      all.add(new RankColumn(functions, neighbours, own));
    }
    for (int frame = 0; frame < functions.frames.size(); frame++) {
      all.add(new FrameColumns(functions, frame, neighbours, own).column());
    }
    columns = all.toArray(Column[]::new);
    results =
        new SpecificInternalRow(seq(functions.results.stream().map(Attribute::dataType).toList()));
    output =
        Exprs.unsafeProjection(
            Scala.concat(functions.input, functions.columns),
            Scala.concat(functions.input, functions.results));
  }

  /** The rows stream through, unless a column asks to read them for itself. */
  private RowStore store() {
    if (store == null) {
      store = new RowStore(sorted);
      rows = store.open();
    }
    return store;
  }

  @Override
  public @Nullable InternalRow next() {
    InternalRow row = rows.next();
    if (row == null) {
      finish();
      return null;
    }
    for (Column column : columns) {
      column.write(row, index, results);
    }
    index++;
    return output.apply(joined.apply(row, results));
  }

  private void finish() {
    rows = () -> null;
    if (store != null) {
      store.free();
    }
    if (index != expectedRows) {
      throw new IllegalStateException(
          "Unskew: a window's input changed when Spark recomputed it (%d rows, then %d)."
                  .formatted(expectedRows, index)
              + " Persist the input, or set spark.unskew.disabledRules=window.");
    }
  }
}
