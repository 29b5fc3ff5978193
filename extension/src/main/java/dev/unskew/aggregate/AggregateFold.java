package dev.unskew.aggregate;

import static dev.unskew.spark.Exprs.mutableProjection;
import static dev.unskew.spark.Scala.list;
import static dev.unskew.spark.Scala.seq;

import dev.unskew.spark.Exprs;
import dev.unskew.spark.Scala;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.NoOp$;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.jspecify.annotations.Nullable;

/** Any of Spark's aggregate functions as a {@link Fold}, by its own update and merge. */
public abstract sealed class AggregateFold implements Fold {
  protected final InternalRow buffer;
  private final List<Attribute> bufferColumns;
  private final @Nullable BasePredicate filter;
  private @Nullable UnsafeProjection toBytes;

  private AggregateFold(
      AggregateFunction function, @Nullable Expression filter, List<Attribute> input) {
    this.buffer = new SpecificInternalRow(function.aggBufferSchema());
    this.bufferColumns = list(function.aggBufferAttributes());
    this.filter = filter == null ? null : Predicate$.MODULE$.create(filter, seq(input));
  }

  /** A fold over rows of {@code input} that writes its result to {@code field}. */
  public static AggregateFold of(
      AggregateFunction function, @Nullable Expression filter, List<Attribute> input, int field) {
    AggregateFold fold =
        function instanceof DeclarativeAggregate declarative
            ? new Declarative(declarative, filter, input, field)
            : new Imperative((ImperativeAggregate) function, filter, input, field);
    fold.reset();
    return fold;
  }

  /** The buffer of a function that has seen no rows, as Spark's partial aggregates emit it. */
  public static UnsafeRow emptyBuffer(AggregateFunction function) {
    return of(function, null, list(function.references().toSeq()), 0).savedRow();
  }

  protected abstract void update(InternalRow row);

  protected abstract void mergeRow(InternalRow later);

  @Override
  public final void add(InternalRow row) {
    if (filter == null || filter.eval(row)) {
      update(row);
    }
  }

  @Override
  public final void merge(byte[] later) {
    UnsafeRow row = new UnsafeRow(bufferColumns.size());
    row.pointTo(later, later.length);
    mergeRow(row);
  }

  @Override
  public final byte[] save() {
    return savedRow().getBytes();
  }

  private UnsafeRow savedRow() {
    if (toBytes == null) {
      toBytes = Exprs.unsafeProjection(bufferColumns, bufferColumns);
    }
    return toBytes.apply(serializedBuffer()).copy();
  }

  protected InternalRow serializedBuffer() {
    return buffer;
  }

  /** Expressions that are compiled on first use, as a task seldom needs them all. */
  private static final class Step {
    private final Supplier<MutableProjection> compile;
    private @Nullable MutableProjection compiled;

    Step(List<Expression> values, List<Attribute> input) {
      this.compile = () -> mutableProjection(values, input);
    }

    void run(InternalRow input, InternalRow target) {
      if (compiled == null) {
        compiled = compile.get();
      }
      compiled.target(target).apply(input);
    }
  }

  private static final class Declarative extends AggregateFold {
    private final JoinedRow joined = new JoinedRow();
    private final Step initialize;
    private final Step update;
    private final Step merge;
    private final Step evaluate;
    private final boolean checksEachRow;

    Declarative(
        DeclarativeAggregate function,
        @Nullable Expression filter,
        List<Attribute> input,
        int field) {
      super(function, filter, input);
      List<Attribute> own = list(function.aggBufferAttributes());
      List<Expression> result = new ArrayList<>(Collections.nCopies(field, NoOp$.MODULE$));
      result.add(function.evaluateExpression());
      initialize = new Step(list(function.initialValues()), List.of());
      update = new Step(list(function.updateExpressions()), Scala.concat(own, input));
      merge =
          new Step(
              list(function.mergeExpressions()),
              Scala.concat(own, list(function.inputAggBufferAttributes())));
      evaluate = new Step(result, own);
      checksEachRow = function instanceof WideSum wide && wide.checksEachRow();
    }

    @Override
    public void reset() {
      initialize.run(buffer, buffer);
    }

    @Override
    protected void update(InternalRow row) {
      update.run(joined.apply(buffer, row), buffer);
    }

    @Override
    protected void mergeRow(InternalRow later) {
      merge.run(joined.apply(buffer, later), buffer);
    }

    @Override
    public void write(InternalRow current, InternalRow target) {
      evaluate.run(buffer, target);
    }

    @Override
    public void check() {
      if (checksEachRow) {
        Limbs.joinLong(buffer.getLong(0), buffer.getLong(1));
      }
    }
  }

  private static final class Imperative extends AggregateFold {
    private final ImperativeAggregate function;
    private final int field;

    Imperative(
        ImperativeAggregate unbound,
        @Nullable Expression filter,
        List<Attribute> input,
        int field) {
      super(unbound, filter, input);
      this.function =
          Exprs.bind(unbound, input)
              .withNewInputAggBufferOffset(0)
              .withNewMutableAggBufferOffset(0);
      this.field = field;
    }

    @Override
    public void reset() {
      function.initialize(buffer);
    }

    @Override
    protected void update(InternalRow row) {
      function.update(buffer, row);
    }

    @Override
    protected void mergeRow(InternalRow later) {
      function.merge(buffer, later);
    }

    @Override
    protected InternalRow serializedBuffer() {
      if (!(function instanceof TypedImperativeAggregate<?> typed)) {
        return buffer;
      }
      InternalRow copy = buffer.copy();
      typed.serializeAggregateBufferInPlace(copy);
      return copy;
    }

    @Override
    public void write(InternalRow current, InternalRow target) {
      target.update(field, function.eval(buffer));
    }
  }
}
