package dev.unskew.lane;

import static dev.unskew.spark.Scala.concat;
import static dev.unskew.spark.Scala.list;
import static dev.unskew.spark.Scala.seq;

import dev.unskew.aggregate.AggregateFold;
import dev.unskew.aggregate.Aggregation;
import dev.unskew.aggregate.Collected;
import dev.unskew.aggregate.GrowingState;
import dev.unskew.aggregate.PercentileRanks;
import dev.unskew.core.Rule;
import dev.unskew.exec.RowSource;
import dev.unskew.load.ShuffleInput;
import dev.unskew.spark.Exprs;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.types.DataTypes;

/**
 * Shrinks the buffers that grow with a hot group, in parallel, before the group's last task merges
 * them.
 *
 * <ul>
 *   <li>A percentile's values are ranked by a window, and only those near the wanted ranks remain.
 *   <li>A mode's counts are merged in buckets by hash, and only each bucket's winner remains.
 *   <li>A set is merged in buckets too, which then need only be {@link Collected joined or
 *       counted}.
 *   <li>A list's parts are joined or counted as they are.
 * </ul>
 *
 * Each of the first three is a branch of its own, whose rows have empty buffers for the other
 * functions. Lists stay with the plain functions, so that two lists of one group stay aligned.
 */
final class HeavyAggregateRule {
  private final LaneBuilder builder;
  private final Aggregation original;
  private final Demand demand;
  private final List<Attribute> keys;
  private final Collected collected;
  private final Aggregation last;

  HeavyAggregateRule(LaneBuilder builder, Aggregation step, Demand demand) {
    this.builder = builder;
    this.original = step;
    this.demand = demand;
    this.keys = step.keys();
    this.collected = new Collected(step);
    this.last = collected.lastStep();
  }

  /** {@code source} is the operator of Spark's that {@code partials} stands for, or comes from. */
  Lane apply(Lane partials, SparkPlan source) {
    builder.context.use(Rule.HEAVY_AGGREGATE);
    // Several branches read the buffers, so those that are not in a shuffle yet go into one.
    List<Integer> sameTasks = IntStream.range(0, partials.homes().size()).boxed().toList();
    Lane input =
        ShuffleInput.isRead(source) && !(partials.plan() instanceof BaseAggregateExec)
            ? partials
            : Moves.send(partials, sameTasks, partials.homes(), Lane.UNKNOWN);
    List<List<Attribute>> buffers = original.buffersIn(input.output());
    List<Lane> branches = new ArrayList<>();
    List<Integer> plain = new ArrayList<>();
    for (int i = 0; i < buffers.size(); i++) {
      AggregateFunction function = original.functions().get(i);
      if (!GrowingState.grows(function) || function instanceof CollectList) {
        plain.add(i);
        continue;
      }
      Lane own = Moves.project(input, concat(keys, buffers.get(i)));
      if (function instanceof PercentileBase percentile) {
        builder.context.repeatability.requireInputsOf(source, original, i);
        branches.add(padded(nearRanks(own, percentile), List.of(i)));
      } else {
        branches.add(padded(inBuckets(own, i), List.of(i)));
      }
    }
    branches.add(padded(plainBuffers(input, plain, buffers), plain));
    Lane all = Moves.concat(branches, concat(keys, last.buffers()));
    return AggregateRule.run(
        last, AggregateRule.shuffled(last, all, demand, builder), false, demand.reruns());
  }

  /** This branch also keeps the groups alive whose other buffers are all empty. */
  private Lane plainBuffers(Lane input, List<Integer> functions, List<List<Attribute>> buffers) {
    List<NamedExpression> columns = new ArrayList<>(keys);
    for (int i : functions) {
      boolean isList = original.functions().get(i) instanceof CollectList;
      columns.addAll(
          isList
              ? List.of(Exprs.alias(collected.partOfList(i, buffers.get(i).get(0)), "part"))
              : buffers.get(i));
    }
    return Moves.project(input, columns);
  }

  private Lane inBuckets(Lane buffers, int index) {
    AggregateExpression call = original.calls().get(index);
    GrowingState state = new GrowingState(call.aggregateFunction());
    // Several buckets for each task, since a hash spreads them unevenly.
    int buckets = 8 * Collections.max(demand.tasks());
    Attribute bucket = Exprs.column("bucket", DataTypes.IntegerType);
    List<Attribute> groups = concat(keys, List.of(bucket));
    Lane parts =
        expand(
            buffers,
            "SplitBuffer",
            List.of(bucket, newBuffer()),
            (row, at) -> state.split(row.getBinary(at), buckets));
    Lane shuffled = Moves.hash(parts, groups, demand.tasks());
    Aggregation merge = Aggregation.merging(groups, List.of(call));
    if (call.aggregateFunction() instanceof CollectSet) {
      Lane sets = AggregateRule.run(merge, shuffled, false, false);
      Expression part = collected.partOf(index, sets.output().get(groups.size()));
      return Moves.project(sets, concat(keys, List.of(Exprs.alias(part, "part"))));
    }
    Lane counts = AggregateRule.run(merge.firstHalf(), shuffled, false, false);
    return expand(
        counts,
        "KeepWinner",
        List.of(newBuffer()),
        (row, at) -> rowOf(state.winnerOf(row.getBinary(at + 1))));
  }

  private Lane nearRanks(Lane buffers, PercentileBase function) {
    GrowingState state = new GrowingState(function);
    Attribute value = Exprs.column("value", function.child().dataType());
    Attribute count = Exprs.column("count", DataTypes.LongType);
    Lane counts =
        expand(
            buffers,
            "OpenBuffer",
            List.of(value, count),
            (row, at) -> state.counts(row.getBinary(at)));
    List<SortOrder> order = Exprs.ascending(List.of(value));
    List<NamedExpression> sums = new ArrayList<>();
    for (Expression end : List.<Expression>of(CurrentRow$.MODULE$, UnboundedFollowing$.MODULE$)) {
      SpecifiedWindowFrame frame =
          new SpecifiedWindowFrame(RowFrame$.MODULE$, UnboundedPreceding$.MODULE$, end);
      WindowSpecDefinition window = new WindowSpecDefinition(seq(keys), seq(order), frame);
      sums.add(
          Exprs.alias(
              new WindowExpression(new Sum(count).toAggregateExpression(), window), "ranks"));
    }
    Lane ranked =
        new WindowRule(builder)
            .inRanges(
                new WindowExec(seq(sums), seq(keys), seq(order), counts.plan()), counts, demand);
    PercentileRanks ranks = new PercentileRanks(function);
    return expand(
        ranked,
        "KeepNearRanks",
        List.of(newBuffer()),
        (row, at) -> {
          long last = row.getLong(at + 2);
          long weight = ranks.weight(last - row.getLong(at + 1), last, row.getLong(at + 3));
          return weight == 0
              ? () -> null
              : rowOf(state.counting(row.get(at, value.dataType()), weight));
        });
  }

  /** Turns the columns of a row from {@code at} on into any number of rows. */
  private interface Expansion extends Serializable {
    RowSource apply(InternalRow row, int at);
  }

  /** Keeps each row's keys, and replaces its other columns by {@code added}. */
  private Lane expand(Lane lane, String name, List<Attribute> added, Expansion expansion) {
    List<Attribute> output = concat(keys, added);
    List<Attribute> input = concat(lane.output(), added);
    int at = keys.size();
    return Moves.mapRows(
        lane,
        name,
        output,
        (task, rows) -> {
          UnsafeProjection project = Exprs.unsafeProjection(output, input);
          JoinedRow joined = new JoinedRow();
          return rows.flatMap(
              row -> expansion.apply(row, at).map(part -> project.apply(joined.apply(row, part))));
        });
  }

  /** Gives rows that have the buffers of some functions an empty one for each of the others. */
  private Lane padded(Lane lane, List<Integer> functions) {
    List<NamedExpression> columns = new ArrayList<>(keys);
    int next = keys.size();
    for (int i = 0; i < last.calls().size(); i++) {
      AggregateFunction function = last.functions().get(i);
      List<Attribute> buffer = list(function.inputAggBufferAttributes());
      if (functions.contains(i)) {
        columns.addAll(lane.output().subList(next, next += buffer.size()));
        continue;
      }
      InternalRow empty = AggregateFold.emptyBuffer(function);
      for (int field = 0; field < buffer.size(); field++) {
        Attribute column = buffer.get(field);
        columns.add(
            Exprs.alias(
                new Literal(empty.get(field, column.dataType()), column.dataType()), "empty"));
      }
    }
    return Moves.project(lane, columns);
  }

  private static Attribute newBuffer() {
    return Exprs.column("buffer", DataTypes.BinaryType);
  }

  private static RowSource rowOf(byte[] buffer) {
    return RowSource.of(List.of(new GenericInternalRow(new Object[] {buffer})));
  }
}
