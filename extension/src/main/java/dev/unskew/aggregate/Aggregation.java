package dev.unskew.aggregate;

import static dev.unskew.spark.Scala.concat;
import static dev.unskew.spark.Scala.list;
import static dev.unskew.spark.Scala.seq;

import dev.unskew.spark.Exprs;
import dev.unskew.spark.Scala;
import dev.unskew.spark.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateMode;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PartialMerge$;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;

/**
 * One step of an aggregate, apart from the operator that runs it and from its child.
 *
 * @param attributes what the results call the functions' values, or their buffers
 * @param bufferOffset where the buffers that it merges begin in its input
 */
public record Aggregation(
    List<NamedExpression> grouping,
    List<AggregateExpression> calls,
    List<Attribute> attributes,
    int bufferOffset,
    List<NamedExpression> results) {

  public static Aggregation of(BaseAggregateExec operator) {
    return new Aggregation(
        list(operator.groupingExpressions()),
        list(operator.aggregateExpressions()),
        list(operator.aggregateAttributes()),
        operator.initialInputBufferOffset(),
        list(operator.resultExpressions()));
  }

  /** A step that reduces rows to one value for each function, with no partial step beneath. */
  public static Aggregation merging(List<Attribute> keys, List<AggregateExpression> calls) {
    List<Attribute> values = calls.stream().map(AggregateExpression::resultAttribute).toList();
    return new Aggregation(
        List.copyOf(keys),
        calls.stream().map(call -> inMode(call, Final$.MODULE$)).toList(),
        values,
        keys.size(),
        concat(keys, values));
  }

  /** Whether the call's input is a buffer. */
  public static boolean merges(AggregateExpression call) {
    return call.mode() instanceof PartialMerge$ || call.mode() instanceof Final$;
  }

  public List<AggregateFunction> functions() {
    return calls.stream().map(AggregateExpression::aggregateFunction).toList();
  }

  public List<Attribute> keys() {
    return grouping.stream().map(NamedExpression::toAttribute).toList();
  }

  public List<SortOrder> keyOrder() {
    return Exprs.ascending(grouping.stream().map(Expression.class::cast).toList());
  }

  /** Whether it emits buffers, for another step to merge. */
  public boolean isPartial() {
    return calls.stream()
        .anyMatch(call -> call.mode() instanceof Partial$ || call.mode() instanceof PartialMerge$);
  }

  public boolean isComplete() {
    return calls.stream().anyMatch(call -> call.mode() instanceof Complete$);
  }

  /** The buffers' columns, as a partial step emits them. */
  public List<Attribute> buffers() {
    return functions().stream()
        .flatMap(function -> Scala.<Attribute>list(function.inputAggBufferAttributes()).stream())
        .toList();
  }

  /** Each function's buffer among columns that end with all of them. Spark matches by position. */
  public List<List<Attribute>> buffersIn(List<Attribute> columns) {
    List<List<Attribute>> buffers = new ArrayList<>();
    int next = columns.size() - buffers().size();
    for (AggregateFunction function : functions()) {
      int end = next + function.aggBufferAttributes().size();
      buffers.add(columns.subList(next, end));
      next = end;
    }
    return buffers;
  }

  /** The same step with other functions, whose buffers may differ. */
  public Aggregation withFunctions(Function<AggregateExpression, AggregateFunction> replacement) {
    List<AggregateExpression> others =
        calls.stream()
            .map(call ->
                new AggregateExpression(
                    replacement.apply(call),
                    call.mode(),
                    call.isDistinct(),
                    call.filter(),
                    call.resultId()))
            .toList();
    return isPartial()
        ? partial(
            grouping, others, bufferOffset, results.subList(0, results.size() - buffers().size()))
        : new Aggregation(grouping, others, attributes, bufferOffset, results);
  }

  /** The first half of this step, which any part of a group can run. */
  public Aggregation firstHalf() {
    List<AggregateExpression> partials =
        calls.stream()
            .map(call -> inMode(call, merges(call) ? PartialMerge$.MODULE$ : Partial$.MODULE$))
            .toList();
    return partial(grouping, partials, bufferOffset, keys());
  }

  /** The step that merges the {@link #firstHalf}'s buffers, and gives what this one gives. */
  public Aggregation secondHalf() {
    AggregateMode mode = isPartial() ? PartialMerge$.MODULE$ : Final$.MODULE$;
    return new Aggregation(
        List.copyOf(keys()),
        calls.stream().map(call -> inMode(call, mode)).toList(),
        attributes,
        grouping.size(),
        results);
  }

  private static Aggregation partial(
      List<NamedExpression> grouping,
      List<AggregateExpression> calls,
      int bufferOffset,
      List<? extends NamedExpression> keys) {
    List<Attribute> own =
        calls.stream()
            .flatMap(call ->
                Scala.<Attribute>list(call.aggregateFunction().aggBufferAttributes()).stream())
            .toList();
    List<Attribute> emitted = new Aggregation(grouping, calls, own, 0, List.of()).buffers();
    return new Aggregation(grouping, calls, own, bufferOffset, concat(keys, emitted));
  }

  private static AggregateExpression inMode(AggregateExpression call, AggregateMode mode) {
    return new AggregateExpression(
        call.aggregateFunction(),
        mode,
        call.isDistinct(),
        mode instanceof Partial$ ? call.filter() : Option.empty(),
        call.resultId());
  }

  /** Whether Spark can run it on rows in any order. */
  public boolean canHash() {
    return Types.hashable(keys())
        && (hasFixedBuffers() || (hasObjectBuffers() && SQLConf.get().useObjectHashAggregation()));
  }

  private boolean hasFixedBuffers() {
    return buffers().stream().allMatch(buffer -> UnsafeRow.isMutable(buffer.dataType()));
  }

  private boolean hasObjectBuffers() {
    return functions().stream().anyMatch(TypedImperativeAggregate.class::isInstance);
  }

  public SparkPlan hashing(SparkPlan child) {
    return hasFixedBuffers()
        ? new HashAggregateExec(
            Option.empty(),
            false,
            Option.empty(),
            seq(grouping),
            seq(calls),
            seq(attributes),
            bufferOffset,
            seq(results),
            child)
        : new ObjectHashAggregateExec(
            Option.empty(),
            false,
            Option.empty(),
            seq(grouping),
            seq(calls),
            seq(attributes),
            bufferOffset,
            seq(results),
            child);
  }

  /** {@code child} must be sorted by the {@link #keyOrder}. */
  public SparkPlan scanning(SparkPlan child) {
    return new SortAggregateExec(
        Option.empty(),
        false,
        Option.empty(),
        seq(grouping),
        seq(calls),
        seq(attributes),
        bufferOffset,
        seq(results),
        child);
  }
}
