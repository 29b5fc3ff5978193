package dev.unskew.aggregate;

import static dev.unskew.spark.Exprs.cast;
import static dev.unskew.spark.Exprs.literal;
import static dev.unskew.spark.Scala.list;
import static dev.unskew.spark.Scala.seq;

import dev.unskew.core.Declined;
import dev.unskew.core.Reason;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Scala;
import dev.unskew.spark.Versions;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.ShiftLeft;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/**
 * Spark's sum or average, with a buffer that no part of the rows can overflow.
 *
 * <p>MAX, -MAX, MAX, -MAX adds up row by row, but a slice that holds both MAXes would not. So each
 * value is cut into a high and a low {@link Limbs limb}, and these are summed apart. Only the total
 * is put back into the original function's buffer, to overflow or not as that function decides.
 */
public final class WideSum extends DeclarativeAggregate {
  private static final long serialVersionUID = 1;

  /** Spark gives a sum ten more digits than its input, up to 38. */
  private static final int WIDEST_SAFE_DECIMAL = 28;

  private final DeclarativeAggregate original;
  private final boolean inWindow;
  private final List<AttributeReference> buffer;

  private WideSum(
      DeclarativeAggregate original, boolean inWindow, List<AttributeReference> buffer) {
    this.original = original;
    this.inWindow = inWindow;
    this.buffer = buffer;
  }

  /**
   * A function that gives the same result when merged from parts: {@code function} itself, unless a
   * part could overflow.
   */
  public static AggregateFunction protect(AggregateFunction function, boolean inWindow) {
    if (!(function instanceof Sum || function instanceof Average)) {
      return function;
    }
    DeclarativeAggregate sum = (DeclarativeAggregate) function;
    DataType input = sum.children().head().dataType();
    boolean longs = input instanceof LongType && function instanceof Sum;
    if (input instanceof AnsiIntervalType || (longs && sum.prettyName().equals("try_sum"))) {
      throw new Declined(
          Reason.OVERFLOW_ORDER,
          "%s of %s could overflow in one slice only; cast its input to a decimal."
              .formatted(sum.prettyName(), input.simpleString()));
    }
    boolean wideDecimals = input instanceof DecimalType d && d.precision() > WIDEST_SAFE_DECIMAL;
    if (!wideDecimals && !(longs && throwsOnOverflow(sum))) {
      return function;
    }
    DataType limb = longs ? DataTypes.LongType : Limbs.DECIMAL_SUM;
    return new WideSum(
        sum,
        inWindow,
        List.of(
            Exprs.column("high", limb),
            Exprs.column("low", limb),
            Exprs.column("count", DataTypes.LongType)));
  }

  public static boolean throwsOnOverflow(DeclarativeAggregate sum) {
    return Exprs.parts(sum.mergeExpressions().head())
        .anyMatch(part -> part instanceof Add add && add.failOnError());
  }

  /**
   * Whether Spark would throw as soon as a running total left the range, and not only at the end.
   */
  public boolean checksEachRow() {
    return !(input().dataType() instanceof DecimalType);
  }

  private Expression input() {
    return original.children().head();
  }

  @Override
  public scala.collection.immutable.List<AttributeReference> aggBufferAttributes() {
    return seq(buffer);
  }

  @Override
  public scala.collection.immutable.List<Expression> initialValues() {
    return seq(buffer.stream().map(WideSum::zero).toList());
  }

  @Override
  public scala.collection.immutable.List<Expression> updateExpressions() {
    return addToBuffer(
        Scala.concat(limbs(), List.of(new If(new IsNull(input()), literal(0L), literal(1L)))));
  }

  @Override
  public scala.collection.immutable.List<Expression> mergeExpressions() {
    return addToBuffer(list(inputAggBufferAttributes()));
  }

  private List<Expression> limbs() {
    if (input().dataType() instanceof DecimalType type) {
      List<Expression> arguments = List.of(input(), literal(type.scale()));
      return List.of(
          Versions.call(Limbs.class, "high", Limbs.DECIMAL_SUM, arguments),
          Versions.call(Limbs.class, "low", Limbs.DECIMAL_SUM, arguments));
    }
    Expression borrow = new BitwiseAnd(new ShiftRight(input(), literal(31)), literal(1L));
    return List.of(
        new Add(new ShiftRight(input(), literal(32)), borrow),
        new ShiftRight(new ShiftLeft(input(), literal(32)), literal(32)));
  }

  private scala.collection.immutable.List<Expression> addToBuffer(List<Expression> terms) {
    return seq(
        IntStream.range(0, buffer.size())
            .mapToObj(i ->
                new Add(
                    buffer.get(i), new Coalesce(seq(List.of(terms.get(i), zero(buffer.get(i)))))))
            .toList());
  }

  private static Expression zero(AttributeReference column) {
    return new Literal(cast(literal(0), column.dataType()).eval(null), column.dataType());
  }

  /** The original function's buffer, given columns that hold this one's. */
  public List<Expression> narrow(List<? extends Expression> wide) {
    Expression count = wide.get(2);
    Expression isEmpty = new EqualTo(count, literal(0L));
    DataType type = original.aggBufferAttributes().head().dataType();
    if (type instanceof DecimalType decimal) {
      List<Expression> arguments =
          List.of(wide.get(0), wide.get(1), literal(decimal.scale()), literal(inWindow));
      Expression sum = Versions.call(Limbs.class, "joinDecimal", type, arguments);
      return List.of(sum, original instanceof Average ? count : isEmpty);
    }
    Expression sum =
        Versions.call(Limbs.class, "joinLong", type, List.of(wide.get(0), wide.get(1)));
    return List.of(new If(isEmpty, Exprs.nullOf(type), sum));
  }

  @Override
  public Expression evaluateExpression() {
    List<Expression> narrowed = narrow(buffer);
    List<Expression> narrowColumns = list(original.aggBufferAttributes());
    return Exprs.replace(
        original.evaluateExpression(),
        narrowColumns::contains,
        column -> narrowed.get(narrowColumns.indexOf(column)));
  }

  @Override
  public DataType dataType() {
    return original.dataType();
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public String prettyName() {
    return "wide_" + original.prettyName();
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return seq(List.of(input()));
  }

  @SuppressWarnings("MissingOverride") // It overrides under Scala 2.12.
  public Expression withNewChildrenInternal(scala.collection.IndexedSeq<Expression> others) {
    return new WideSum(
        (DeclarativeAggregate) original.withNewChildren(seq(list(others))), inWindow, buffer);
  }

  @SuppressWarnings("MissingOverride") // It overrides under Scala 2.13.
  public Expression withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> others) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<Expression>) others);
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return input();
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof WideSum;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WideSum wide && original.equals(wide.original);
  }

  @Override
  public int hashCode() {
    return original.hashCode();
  }
}
