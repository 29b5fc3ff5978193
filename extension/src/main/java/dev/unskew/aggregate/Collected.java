package dev.unskew.aggregate;

import static dev.unskew.spark.Exprs.literal;
import static dev.unskew.spark.Scala.seq;

import dev.unskew.spark.Exprs;
import dev.unskew.spark.Versions;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Flatten;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;
import scala.Option;

/**
 * Finishes {@code collect_list} and {@code collect_set} from arrays that have no element in common.
 * The last step joins those without opening them, or only adds their sizes if the query wants no
 * more.
 */
public final class Collected {
  private final Aggregation original;
  private final Aggregation lastStep;

  public Collected(Aggregation original) {
    this.original = original;
    List<AggregateExpression> calls = new ArrayList<>(original.calls());
    List<Attribute> values = new ArrayList<>(original.attributes());
    List<Expression> results = new ArrayList<>();
    original.results().forEach(result -> results.add((Expression) result));
    for (int i = 0; i < calls.size(); i++) {
      AggregateExpression call = calls.get(i);
      if (call.aggregateFunction() instanceof CollectList
          || call.aggregateFunction() instanceof CollectSet) {
        Attribute array = values.get(i);
        boolean counts = results.stream().allMatch(result -> onlyCounts(result, array));
        // The input is never read, since the function only merges.
        AggregateFunction joiner =
            counts
                ? new Sum(literal(0L))
                : new CollectList(new BoundReference(0, array.dataType(), false));
        calls.set(
            i,
            new AggregateExpression(
                joiner, Final$.MODULE$, false, Option.empty(), call.resultId()));
        Attribute parts = Exprs.column("parts", joiner.dataType());
        values.set(i, parts);
        results.replaceAll(
            result -> counts ? counted(result, array, parts) : joined(result, array, parts));
      }
    }
    lastStep =
        new Aggregation(
            original.grouping(),
            calls,
            values,
            original.grouping().size(),
            results.stream().map(NamedExpression.class::cast).toList());
  }

  /** The aggregate's final step, over {@link #partOf parts} in place of its lists and sets. */
  public Aggregation lastStep() {
    return lastStep;
  }

  /** The last step's buffer for a function, holding one array. */
  public Expression partOf(int function, Expression array) {
    AggregateFunction joiner = lastStep.functions().get(function);
    return joiner instanceof Sum
        ? Exprs.cast(new Size(array, false), DataTypes.LongType)
        : call("listing", DataTypes.BinaryType, joiner, array);
  }

  /** The same, from the function's own buffer. */
  public Expression partOfList(int function, Expression buffer) {
    AggregateFunction list = original.functions().get(function);
    return partOf(function, call("elements", list.dataType(), list, buffer));
  }

  private static Expression call(
      String method, DataType type, AggregateFunction of, Expression input) {
    Literal state = new Literal(new GrowingState(of), new ObjectType(GrowingState.class));
    return Versions.call(Collected.class, method, type, List.of(state, input));
  }

  /** Called by generated code. */
  public static byte[] listing(GrowingState joiner, ArrayData array) {
    return joiner.listing(array);
  }

  /** Called by generated code. */
  public static ArrayData elements(GrowingState list, byte[] buffer) {
    return (ArrayData) list.result(buffer);
  }

  private static boolean onlyCounts(Expression result, Attribute array) {
    return !counted(result, array, literal(0L)).references().contains(array);
  }

  private static Expression counted(Expression result, Attribute array, Expression sizes) {
    return Exprs.replace(
        result,
        part -> part instanceof Size size && size.child().semanticEquals(array),
        size -> Exprs.cast(new Coalesce(seq(List.of(sizes, literal(0L)))), DataTypes.IntegerType));
  }

  private static Expression joined(Expression result, Attribute array, Attribute parts) {
    Expression flat = new Flatten(parts.withNullability(false));
    return result.semanticEquals(array) && result instanceof Attribute
        ? Exprs.aliasAs(flat, array)
        : Exprs.replace(
            result, part -> part instanceof Attribute && part.semanticEquals(array), part -> flat);
  }
}
