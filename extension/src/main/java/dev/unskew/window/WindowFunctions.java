package dev.unskew.window;

import static dev.unskew.spark.Scala.list;
import static dev.unskew.spark.Scala.orNull;

import dev.unskew.aggregate.Aggregation;
import dev.unskew.aggregate.Merging;
import dev.unskew.aggregate.WideSum;
import dev.unskew.core.Declined;
import dev.unskew.core.Reason;
import dev.unskew.core.Settings;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Scala;
import dev.unskew.spark.Types;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * A window's functions, reduced to the two kinds that ranges can evaluate: ranks, which need only
 * counts, and folds over a frame. {@code lag(x, 2)} is the first value of the frame that holds just
 * the row two back, and with IGNORE NULLS the second from the end of all rows before.
 */
public final class WindowFunctions implements Serializable {
  private static final long serialVersionUID = 1;

  /** So many values are kept on the heap. */
  private static final int LARGEST_N = 100_000;

  // Each a little under the true bound, since the magnitudes are themselves added as doubles.
  private static final double EXACT_IN_A_DOUBLE = 9e15;
  private static final double SAFE_IN_A_LONG = 9e18;

  private static final Map<String, Rank.Kind> RANKS =
      Map.of(
          "RowNumber", Rank.Kind.ROW_NUMBER,
          "NTile", Rank.Kind.NTILE,
          "Rank", Rank.Kind.RANK,
          "PercentRank", Rank.Kind.PERCENT_RANK,
          "DenseRank", Rank.Kind.DENSE_RANK,
          "CumeDist", Rank.Kind.CUME_DIST);

  final List<Attribute> input;
  final List<SortOrder> order;
  final List<Rank> ranks = new ArrayList<>();
  final List<Frame> frames = new ArrayList<>();

  /** One column for each function's result. */
  final List<Attribute> results = new ArrayList<>();

  /** The window's own columns, computed from {@link #results}. */
  final List<Expression> columns = new ArrayList<>();

  private final List<Budget> budgets = new ArrayList<>();
  private final boolean mayReorderFloatingPoint;

  /** Throws {@link Declined} if ranges cannot give exactly what Spark gives. */
  public WindowFunctions(WindowExec window, boolean mayReorderFloatingPoint) {
    this.input = list(window.child().output());
    this.order = list(window.orderSpec());
    this.mayReorderFloatingPoint = mayReorderFloatingPoint;
    for (NamedExpression column : Scala.<NamedExpression>list(window.windowExpression())) {
      columns.add(
          Exprs.replace(
              (Expression) column,
              WindowExpression.class::isInstance,
              call -> add((WindowExpression) call)));
    }
  }

  public List<Budget> budgets() {
    return budgets;
  }

  public List<NamedExpression> columns() {
    return columns.stream().map(NamedExpression.class::cast).toList();
  }

  /** The same results from an aggregate, if they are plain totals of keys that equal by bytes. */
  public Optional<Aggregation> asAggregate(List<Expression> keys) {
    boolean keysFit =
        Types.hashable(keys)
            && keys.stream()
                .allMatch(
                    key -> key instanceof Attribute && !Types.holdsFloatingPoint(key.dataType()));
    if (!keysFit || !order.isEmpty() || !ranks.isEmpty() || !budgets.isEmpty()) {
      return Optional.empty();
    }
    AggregateExpression[] calls = new AggregateExpression[results.size()];
    for (Frame frame : frames) {
      for (Call call : frame.calls()) {
        if (!frame.isWholeKey()
            || !(call instanceof Call.Aggregate total)
            || !(total.function() instanceof DeclarativeAggregate)) {
          return Optional.empty();
        }
        calls[call.field()] =
            total.function().toAggregateExpression(false, Option.apply(total.filter()));
      }
    }
    List<NamedExpression> grouping =
        keys.stream().distinct().map(NamedExpression.class::cast).toList();
    List<Attribute> values = Stream.of(calls).map(AggregateExpression::resultAttribute).toList();
    List<NamedExpression> output = new ArrayList<>(grouping);
    for (int i = 0; i < calls.length; i++) {
      output.add(Exprs.aliasAs(values.get(i), results.get(i)));
    }
    return Optional.of(new Aggregation(grouping, List.of(calls), values, 0, output));
  }

  /** Whether a range's summary can be made from its rows as they come. */
  boolean summarizesUnsorted(Range range) {
    return foldsIgnoreOrder() && (range.isAllTies() || !has(Rank.Kind.DENSE_RANK));
  }

  private boolean foldsIgnoreOrder() {
    return frames.stream()
        .allMatch(f -> !f.sharesRows() && f.calls().stream().allMatch(Call::ignoresOrder));
  }

  /** Whether the rows' order, even among ties, has any bearing on the results. */
  public boolean needsSortedRows() {
    return !order.isEmpty() || tellsTiesApart();
  }

  /** Whether the order among rows that tie has any bearing on the results. */
  public boolean tellsTiesApart() {
    return !foldsIgnoreOrder()
        || has(Rank.Kind.ROW_NUMBER)
        || has(Rank.Kind.NTILE)
        || frames.stream().anyMatch(Frame::countsRows);
  }

  boolean has(Rank.Kind kind) {
    return ranks.stream().anyMatch(rank -> rank.kind() == kind);
  }

  private Attribute add(WindowExpression call) {
    int field = results.size();
    Expression function = call.windowFunction();
    Rank.Kind kind = RANKS.get(function.nodeName());
    if (kind != null) {
      ranks.add(
          new Rank(field, kind, function instanceof NTile tiles ? constant(tiles.buckets()) : 0));
    } else if (function instanceof FrameLessOffsetWindowFunction offset) {
      addOffset(field, offset);
    } else {
      SpecifiedWindowFrame frame = (SpecifiedWindowFrame) call.windowSpec().frameSpecification();
      Edge lower = edge(frame, frame.lower());
      Edge upper = edge(frame, frame.upper());
      add(lower, upper, overFrame(field, function, lower, upper));
    }
    results.add(Exprs.column("result" + field, call.dataType()));
    return results.get(field);
  }

  private void addOffset(int field, FrameLessOffsetWindowFunction function) {
    int offset = constant(function.offset());
    Expression value = function.input();
    Expression fallback = function.children().apply(2); // Java cannot name `default`.
    if (!function.ignoreNulls() || offset == 0) {
      Edge row = new Edge.Rows(offset);
      add(row, row, new Call.Nth(field, value, 1, false, false, fallback));
    } else if (offset < 0) {
      add(null, new Edge.Rows(-1), new Call.Nth(field, value, few(-offset), true, true, fallback));
    } else {
      add(new Edge.Rows(1), null, new Call.Nth(field, value, few(offset), false, true, fallback));
    }
  }

  private void add(@Nullable Edge lower, @Nullable Edge upper, Call call) {
    for (Frame frame : frames) {
      if (Objects.equals(frame.lower(), lower) && Objects.equals(frame.upper(), upper)) {
        frame.calls().add(call);
        return;
      }
    }
    frames.add(new Frame(lower, upper, new ArrayList<>(List.of(call))));
  }

  private @Nullable Edge edge(SpecifiedWindowFrame frame, Expression bound) {
    boolean byRows = frame.frameType() instanceof RowFrame$;
    if (bound instanceof CurrentRow$) {
      return byRows ? new Edge.Rows(0) : new Edge.Peers(order);
    } else if (bound instanceof SpecialFrameBoundary) {
      return null;
    } else if (byRows) {
      return new Edge.Rows(constant(bound));
    }
    Expression overflow = ValueEdges.overflows(order.get(0), bound);
    if (overflow != null) {
      budgets.add(Budget.of(overflow, 0));
    }
    return ValueEdges.of(order.get(0), bound);
  }

  private Call overFrame(
      int field, Expression function, @Nullable Edge lower, @Nullable Edge upper) {
    if (function instanceof NthValue nth) {
      int n = few(constant(nth.offset()));
      return new Call.Nth(
          field, nth.input(), n, false, nth.ignoreNulls(), Exprs.nullOf(nth.dataType()));
    }
    if (!(function instanceof AggregateExpression call)
        || call.isDistinct()
        || !(call.aggregateFunction() instanceof DeclarativeAggregate
            || call.aggregateFunction() instanceof ImperativeAggregate)) {
      throw new Declined(
          Reason.UNSUPPORTED_FUNCTION, function.prettyName() + " cannot be merged from ranges.");
    }
    // A sliding frame is added up afresh for each row, exactly as Spark does it.
    AggregateFunction folded =
        lower != null && upper != null
            ? call.aggregateFunction()
            : merged(call.aggregateFunction(), lower != null);
    return new Call.Aggregate(field, folded, orNull(call.filter()));
  }

  private AggregateFunction merged(AggregateFunction function, boolean shrinks) {
    boolean mustNotRound = !order.isEmpty() && !mayReorderFloatingPoint;
    if (mustNotRound
        && function instanceof Average mean
        && mean.child().dataType() instanceof IntegralType) {
      budgets.add(Budget.of(mean.child(), EXACT_IN_A_DOUBLE));
      return function;
    }
    if (mustNotRound && Merging.of(function) == Merging.INEXACT) {
      throw new Declined(
          Reason.FLOATING_POINT_ORDER,
          "%s over an ordered window would round differently in ranges; use decimals, or set %s."
              .formatted(function.prettyName(), Settings.REORDER_FLOATING_POINT));
    }
    // A wide sum cannot tell whether these would have overflowed on the way to their totals.
    if (function instanceof Sum sum
        && sum.child().dataType() instanceof LongType
        && (sum.prettyName().equals("try_sum") || (shrinks && WideSum.throwsOnOverflow(sum)))) {
      budgets.add(Budget.of(sum.child(), SAFE_IN_A_LONG));
      return function;
    }
    return WideSum.protect(function, true);
  }

  private static int constant(Expression value) {
    return (Integer) value.eval(null);
  }

  private static int few(int n) {
    if (n < 0 || n > LARGEST_N) {
      throw new Declined(
          Reason.UNSUPPORTED_FUNCTION, "An offset above " + LARGEST_N + " is not supported.");
    }
    return n;
  }
}
