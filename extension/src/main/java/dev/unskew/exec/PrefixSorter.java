package dev.unskew.exec;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.spark.Exprs;
import dev.unskew.spark.Plans;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
 * Sorts rows by radix where Spark would compare them.
 *
 * <p>Spark radix-sorts only by a single number, and otherwise compares whole rows whenever the
 * first column ties, as it always does within a hot key. This radix-sorts by one column's prefix
 * and then sorts each run of ties: a short one on the heap, a long one as a sort of its own.
 */
public final class PrefixSorter {
  /** What becomes of rows that tie in the order. */
  public enum Ties {
    /** They stay in the order of their arrival, as in Spark's comparing sort. */
    AS_THEY_CAME,
    /** They are sorted by their bytes, so that every pass over them agrees. */
    BY_BYTES
  }

  private static final int MOST_BYTES_ON_HEAP = 256 << 10;
  private static final int ROWS_PEEKED = 64;

  private final List<SortOrder> order;
  private final List<Attribute> columns;
  private final Ties ties;
  private final BaseOrdering byOrder;
  private long peakMemory;

  public PrefixSorter(List<SortOrder> order, List<Attribute> columns, Ties ties) {
    this.order = order;
    this.columns = columns;
    this.ties = ties;
    this.byOrder = RowOrdering.create(seq(order), seq(columns));
  }

  /** An operator that sorts each of its child's tasks. */
  public static SparkPlan plan(List<SortOrder> order, SparkPlan child, Ties ties) {
    List<Attribute> columns = Plans.output(child);
    return new MapRowsExec(
        ties == Ties.BY_BYTES ? "TotalSort" : "PrefixSort",
        order.toString(),
        new LaneNode.Shape(columns, child.outputPartitioning(), order),
        child,
        (task, rows) -> new PrefixSorter(order, columns, ties).sort(rows));
  }

  /** Whether this would sort faster than Spark, for lack of a number to sort by alone. */
  public static boolean gains(List<SortOrder> order) {
    return order.size() > 1 || !SortPrefixUtils.canSortFullyWithPrefix(order.get(0));
  }

  /** Reads nothing until a row is asked for, since a merge join may never ask. */
  public RowSource sort(RowSource rows) {
    return RowSource.concat(
        List.of(rows), all -> ties == Ties.BY_BYTES ? sortFrom(0, all) : sortStably(all));
  }

  /** The prefix is used only if it tells most of the first rows apart. */
  private RowSource sortStably(RowSource rows) {
    SortOrder column = Exprs.bind(order.get(0), columns);
    // Spark's radix sort sets NULLs aside by swapping rows, so here they go by their stand-in.
    PrefixComputer prefix = new ColumnPrefix(new SortPrefix(column), false);
    List<InternalRow> first = new ArrayList<>();
    Set<Long> prefixes = new HashSet<>();
    int bytes = 0;
    for (InternalRow row;
        first.size() < ROWS_PEEKED && bytes < MOST_BYTES_ON_HEAP && (row = rows.next()) != null; ) {
      first.add(row.copy());
      prefixes.add(prefix.computePrefix(row).value);
      bytes += ((UnsafeRow) row).getSizeInBytes();
    }
    RowSource all = RowSource.concat(List.of(RowSource.of(first), rows), part -> part);
    PrefixComparator comparator = SortPrefixUtils.getPrefixComparator(column);
    return prefixes.size() > first.size() / 2
        ? sortByPrefix(all, prefix, comparator, this::sortByComparing)
        : sortExternally(all, prefix, comparator, this::compare, false);
  }

  /** Sorts rows that agree on the columns before {@code level}. */
  private RowSource sortFrom(int level, RowSource rows) {
    if (level == order.size()) {
      return sortByPrefix(rows, new HashPrefix(), PrefixComparators.LONG, this::sortByComparing);
    }
    SortOrder column = Exprs.bind(order.get(level), columns);
    return sortByPrefix(
        rows,
        new ColumnPrefix(new SortPrefix(column), true),
        SortPrefixUtils.getPrefixComparator(column),
        SortPrefixUtils.canSortFullyWithPrefix(column)
            ? run -> sortFrom(level + 1, run)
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
    RowSource sorted = sortExternally(rows, prefix, comparator, nullsAsOrdered(prefix), true);
    return RowSource.flatten(new Runs(sorted, prefix, sortLongRun)::next);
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
    if (result != 0 || ties == Ties.AS_THEY_CAME) {
      return result;
    }
    result = Integer.compare(a.hashCode(), b.hashCode());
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
    private final Comparator<InternalRow> rowOrder = PrefixSorter.this::compare;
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
        run.sort(rowOrder);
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
    private final boolean marksNulls;

    ColumnPrefix(SortPrefix prefix, boolean marksNulls) {
      this.marksNulls = marksNulls;
      projection = UnsafeProjection.create(prefix);
      standInForNull = prefix.nullValue();
    }

    @Override
    public Prefix computePrefix(InternalRow row) {
      UnsafeRow prefix = projection.apply(row);
      result.isNull = marksNulls && prefix.isNullAt(0);
      result.value = prefix.isNullAt(0) ? standInForNull : prefix.getLong(0);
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
