package dev.unskew.window;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.exec.Routing.Router;
import dev.unskew.spark.Exprs;
import dev.unskew.window.Layout.Bound;
import dev.unskew.window.Layout.HotKey;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;

/**
 * Finds a row's task in a {@link Layout}.
 *
 * @param layouts the layout for each map task
 * @param wholeKeys routes the rows whose key is not hot
 */
record RangeRouter(
    List<Expression> keys,
    List<SortOrder> order,
    List<Attribute> columns,
    List<Layout> layouts,
    Router wholeKeys)
    implements Router {

  @Override
  public ToIntFunction<InternalRow> forTask(int task) {
    Comparator<InternalRow> byKey = RowOrdering.create(seq(Exprs.ascending(keys)), seq(columns));
    Comparator<InternalRow> byOrder = RowOrdering.create(seq(order), seq(columns));
    List<HotKey> hotKeys = layouts.get(task).hotKeys();
    InternalRow[] keyRows = hotKeys.stream().map(HotKey::row).toArray(InternalRow[]::new);
    InternalRow[][] boundRows =
        hotKeys.stream()
            .map(key -> key.bounds().stream().map(Bound::row).toArray(InternalRow[]::new))
            .toArray(InternalRow[][]::new);
    ToIntFunction<InternalRow> byHash = wholeKeys.forTask(task);
    return row -> {
      int key = Arrays.binarySearch(keyRows, row, byKey);
      return key < 0
          ? byHash.applyAsInt(row)
          : taskOf(hotKeys.get(key), Arrays.binarySearch(boundRows[key], row, byOrder), row, task);
    };
  }

  private static int taskOf(HotKey key, int found, InternalRow row, int mapTask) {
    if (found < 0) {
      int next = -found - 1;
      return next == key.bounds().size() ? key.end() - 1 : key.bounds().get(next).task();
    }
    Bound bound = key.bounds().get(found);
    // The map task takes part, so that even identical rows are spread.
    return bound.tieTasks() == 0
        ? bound.task()
        : bound.task() + 1 + Math.floorMod((long) row.hashCode() + mapTask, bound.tieTasks());
  }
}
