package dev.unskew.exec;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.spark.Exprs;
import dev.unskew.spark.Plans;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SortPrefix;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.SortPrefixUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter.PrefixComputer;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparator;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators;
import org.jspecify.annotations.Nullable;

/**
 * Sorts rows by an order and then by their bytes, so that every pass over them agrees on ties.
 *
 * <p>Spark radix-sorts only by a single column, and otherwise compares whole rows whenever the
 * first column ties, as it always does within a hot key. This radix-sorts by one column's prefix
 * and then sorts each run of ties: a short one on the heap, a long one by the next column.
 */
public final class TotalSorter {
  private static final int MOST_BYTES_ON_HEAP = 256 << 10;

  private final List<SortOrder> order;
  private final List<Attribute> columns;
  private final BaseOrdering byOrder;
  private long peakMemory;

  public TotalSorter(List<SortOrder> order, List<Attribute> columns) {
    this.order = order;
    this.columns = columns;
    this.byOrder = RowOrdering.create(seq(order), seq(columns));
  }

  /** An operator that sorts each of its child's tasks. */
  public static SparkPlan plan(List<SortOrder> order, SparkPlan child) {
    List<Attribute> columns = Plans.output(child);
    return new MapRowsExec(
        "TotalSort",
        order.toString(),
        new LaneNode.Shape(columns, child.outputPartitioning(), order),
        child,
        (task, rows) -> new TotalSorter(order, columns).sort(rows));
  }

  public RowSource sort(RowSource rows) {
    return sortFrom(0, rows);
  }

  /** Sorts rows that agree on the columns before {@code level}. */
  private RowSource sortFrom(int level, RowSource rows) {
    if (level == order.size()) {
      return sortByPrefix(rows, new HashPrefix(), PrefixComparators.LONG, this::sortByComparing);
    }
    SortOrder column = Exprs.bind(order.get(level), columns);
    return sortByPrefix(
        rows,
        new ColumnPrefix(new SortPrefix(column)),
        SortPrefixUtils.getPrefixComparator(column),
        SortPrefixUtils.canSortFullyWithPrefix(column)
            ? ties -> sortFrom(level + 1, ties)
            : this::sortByComparing);
  }

  private RowSource sortByPrefix(
      RowSource rows,
      PrefixComputer prefix,
      PrefixComparator comparator,
      Function<RowSource, RowSource> sortLongRun) {
    if (!(comparator instanceof PrefixComparators.RadixSortSupport)) {
      return sortByComparing(rows);
    }
    // Spill files are merged by prefix and then by this, which keeps NULL apart from its stand-in.
    Comparator<InternalRow> ties = nullsAsOrdered(prefix);
    Runs runs = new Runs(sortExternally(rows, prefix, comparator, ties, true), prefix, sortLongRun);
    return RowSource.flatten(runs::next);
  }

  private Comparator<InternalRow> nullsAsOrdered(PrefixComputer prefix) {
    return (a, b) ->
        prefix.computePrefix(a).isNull == prefix.computePrefix(b).isNull
            ? 0
            : byOrder.compare(a, b);
  }

  private RowSource sortByComparing(RowSource rows) {
    return sortExternally(rows, new NoPrefix(), PrefixComparators.LONG, this::compare, false);
  }

  private int compare(InternalRow a, InternalRow b) {
    int result = byOrder.compare(a, b);
    if (result == 0) {
      result = Integer.compare(a.hashCode(), b.hashCode());
    }
    return result != 0 || a.equals(b)
        ? result
        : Arrays.compare(((UnsafeRow) a).getBytes(), ((UnsafeRow) b).getBytes());
  }

  private RowSource sortExternally(
      RowSource rows,
      PrefixComputer prefix,
      PrefixComparator prefixOrder,
      Comparator<InternalRow> tieOrder,
      boolean radix) {
    BaseOrdering ordering =
        new BaseOrdering() {
          @Override
          public int compare(InternalRow a, InternalRow b) {
            return tieOrder.compare(a, b);
          }
        };
    // A slice is small, and zeroing a full page for it would cost more than sorting it.
    long fullPage = SparkEnv.get().memoryManager().pageSizeBytes();
    long page = Math.min(fullPage, Math.max(1 << 20, fullPage / 8));
    try {
      UnsafeExternalRowSorter sorter =
          UnsafeExternalRowSorter.create(
              DataTypeUtils.fromAttributes(seq(columns)),
              ordering,
              prefixOrder,
              prefix,
              page,
              radix);
      for (InternalRow row = rows.next(); row != null; row = rows.next()) {
        sorter.insertRow((UnsafeRow) row);
      }
      RowSource sorted = RowSource.of(sorter.sort());
      long growth = Math.max(0, sorter.getPeakMemoryUsage() - peakMemory);
      peakMemory += growth;
      TaskContext.get().taskMetrics().incPeakExecutionMemory(growth);
      return sorted;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Cuts rows that are sorted by prefix into runs with the same one, and sorts each. */
  private final class Runs {
    private final RowSource rows;
    private final PrefixComputer prefix;
    private final Function<RowSource, RowSource> sortLongRun;
    private final List<InternalRow> run = new ArrayList<>();
    private final Comparator<InternalRow> totalOrder = TotalSorter.this::compare;
    private @Nullable InternalRow pending;
    private boolean startsRun;
    private long value;
    private boolean isNull;

    Runs(RowSource rows, PrefixComputer prefix, Function<RowSource, RowSource> sortLongRun) {
      this.rows = rows;
      this.prefix = prefix;
      this.sortLongRun = sortLongRun;
      advance();
    }

    @Nullable RowSource next() {
      if (pending == null) {
        return null;
      }
      run.clear();
      startsRun = false;
      int bytes = 0;
      for (InternalRow row = take(); row != null; row = take()) {
        run.add(row);
        bytes += ((UnsafeRow) row).getSizeInBytes();
        if (bytes > MOST_BYTES_ON_HEAP && run.size() > 1) {
          return sortLongRun.apply(
              RowSource.concat(List.<RowSource>of(RowSource.of(run), this::take), part -> part));
        }
      }
      if (run.size() > 1) {
        run.sort(totalOrder);
      }
      return RowSource.of(run);
    }

    /** A copy of the current run's next row. */
    private @Nullable InternalRow take() {
      if (pending == null || startsRun) {
        return null;
      }
      InternalRow row = pending.copy();
      advance();
      return row;
    }

    private void advance() {
      pending = rows.next();
      if (pending != null) {
        PrefixComputer.Prefix next = prefix.computePrefix(pending);
        startsRun = next.value != value || next.isNull != isNull;
        value = next.value;
        isNull = next.isNull;
      }
    }
  }

  private static final class ColumnPrefix extends PrefixComputer {
    private final Prefix result = new Prefix();
    private final UnsafeProjection projection;
    private final long standInForNull;

    ColumnPrefix(SortPrefix prefix) {
      projection = UnsafeProjection.create(prefix);
      standInForNull = prefix.nullValue();
    }

    @Override
    public Prefix computePrefix(InternalRow row) {
      UnsafeRow prefix = projection.apply(row);
      result.isNull = prefix.isNullAt(0);
      result.value = result.isNull ? standInForNull : prefix.getLong(0);
      return result;
    }
  }

  private static final class HashPrefix extends PrefixComputer {
    private final Prefix result = new Prefix();

    @Override
    public Prefix computePrefix(InternalRow row) {
      // Shifted to be positive, so that the radix sort skips the upper four bytes.
      result.value = (long) row.hashCode() - Integer.MIN_VALUE;
      return result;
    }
  }

  private static final class NoPrefix extends PrefixComputer {
    private final Prefix result = new Prefix();

    @Override
    public Prefix computePrefix(InternalRow row) {
      return result;
    }
  }
}
