package dev.unskew.spark;

import static dev.unskew.spark.Scala.list;
import static dev.unskew.spark.Scala.seq;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.MutableProjection$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression$;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import scala.Option;

/** Builds and inspects Catalyst expressions. */
public final class Exprs {
  private Exprs() {}

  public static AttributeReference column(String name, DataType type) {
    return new AttributeReference(name, type, true, Metadata.empty(), newId(), seq(List.of()));
  }

  public static Alias alias(Expression value, String name) {
    return alias(value, name, newId());
  }

  /**
   * Gives {@code value} the identity of {@code column}, so that operators above read it as that.
   */
  public static Alias aliasAs(Expression value, NamedExpression column) {
    return alias(value, column.name(), column.exprId());
  }

  private static Alias alias(Expression value, String name, ExprId id) {
    return new Alias(value, name, id, seq(List.of()), Option.empty(), seq(List.of()));
  }

  private static ExprId newId() {
    return NamedExpression$.MODULE$.newExprId();
  }

  public static Literal literal(int value) {
    return new Literal(value, DataTypes.IntegerType);
  }

  public static Literal literal(long value) {
    return new Literal(value, DataTypes.LongType);
  }

  public static Literal literal(boolean value) {
    return new Literal(value, DataTypes.BooleanType);
  }

  public static Literal nullOf(DataType type) {
    return new Literal(null, type);
  }

  public static Expression cast(Expression value, DataType type) {
    return new Cast(value, type, Option.empty());
  }

  public static List<SortOrder> ascending(List<? extends Expression> keys) {
    return keys.stream()
        .map(key -> new SortOrder(key, Ascending$.MODULE$, NullsFirst$.MODULE$, seq(List.of())))
        .toList();
  }

  /** The expression and everything inside it. */
  public static Stream<Expression> parts(Expression whole) {
    return Stream.concat(Stream.of(whole), list(whole.children()).stream().flatMap(Exprs::parts));
  }

  /** Replaces each outermost part that {@code matches}. */
  public static Expression replace(
      Expression whole, Predicate<Expression> matches, UnaryOperator<Expression> replacement) {
    return matches.test(whole)
        ? replacement.apply(whole)
        : whole.mapChildren(child -> replace(child, matches, replacement));
  }

  public static boolean same(List<? extends Expression> some, List<? extends Expression> others) {
    return some.size() == others.size()
        && IntStream.range(0, some.size()).allMatch(i -> some.get(i).semanticEquals(others.get(i)));
  }

  /** Those of {@code columns} that any of the expressions reads. */
  public static List<Attribute> readBy(
      List<? extends Expression> expressions, List<Attribute> columns) {
    return columns.stream()
        .filter(column -> expressions.stream().anyMatch(e -> e.references().contains(column)))
        .toList();
  }

  public static <E extends Expression> E bind(E expression, List<? extends Attribute> input) {
    return BindReferences.bindReference(
        expression, package$.MODULE$.AttributeSeq(seq(input)), false);
  }

  public static UnsafeProjection unsafeProjection(
      List<? extends Expression> values, List<? extends Attribute> input) {
    return UnsafeProjection.create(seq(values), seq(input));
  }

  public static MutableProjection mutableProjection(
      List<? extends Expression> values, List<? extends Attribute> input) {
    return MutableProjection$.MODULE$.create(seq(values), seq(input));
  }
}
