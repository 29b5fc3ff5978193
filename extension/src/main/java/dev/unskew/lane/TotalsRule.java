package dev.unskew.lane;

import static dev.unskew.spark.Scala.concat;
import static dev.unskew.spark.Scala.seq;

import dev.unskew.aggregate.Aggregation;
import dev.unskew.exec.ColumnRouting;
import dev.unskew.exec.LaneExchangeExec;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Plans;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SparkPartitionID;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;

/**
 * Puts each key's totals beside its rows, for a window without an order. The rows stay in their
 * slices, and only the totals travel.
 *
 * <pre>
 * Window           join on the key
 *   Sort      =>     orders, a slice
 *     orders         LaneExchange              back to each slice that had the key
 *                      Aggregate(final)
 *                        LaneExchange          by key
 *                          Aggregate(partial)
 *                            orders, a slice
 * </pre>
 */
final class TotalsRule {
  /** The input's plan appears three times, which a stack of windows must not keep multiplying. */
  private static final int MOST_INPUT_OPERATORS = 100;

  private final Context context;
  private final Aggregation totals;
  private final Attribute key;

  TotalsRule(Context context, Aggregation totals) {
    this.context = context;
    this.totals = totals;
    this.key = Exprs.column("key", wholeKey().dataType());
  }

  /** Rows that are in ranges already are better evaluated there. */
  static boolean suits(Lane input) {
    return input.ranges() == null && Plans.nodes(input.plan()).count() <= MOST_INPUT_OPERATORS;
  }

  /** The rows of {@code slices} with {@code columns}, which may read the totals. */
  Lane apply(Lane slices, List<NamedExpression> columns, Demand demand) {
    // Both steps count as run again: after a lost executor, a key's slices must still agree.
    Lane partials = AggregateRule.run(totals.firstHalf(), slices, false, true);
    Alias sender = Exprs.alias(new SparkPartitionID(), "slice");
    Lane byKey =
        Moves.hash(
            Moves.project(partials, concat(List.of(sender), partials.output())),
            totals.keys(),
            demand.fewer());
    Lane merged =
        AggregateRule.run(
            totals.secondHalf(), Moves.project(byKey, partials.output()), false, true);

    Lane answers =
        join(
            Moves.project(byKey, concat(List.of(sender.toAttribute()), totals.keys())),
            Moves.project(merged, concat(List.of(Exprs.aliasAs(wholeKey(), key)), values())));
    Lane addressed = Moves.project(answers, concat(List.of(sender.toAttribute(), key), values()));
    Lane returned =
        Lane.sliced(
            new LaneExchangeExec(addressed.plan(), slices.homes().size(), new ColumnRouting()),
            slices.homes(),
            // At most one for each of a slice's rows, whose key a struct may double.
            2 * LaneBuilder.mostBytesWith(values(), slices));
    return Moves.project(join(slices, returned), concat(slices.output(), columns));
  }

  private Lane join(Lane rows, Lane keyedTotals) {
    return new Join(LeftOuter$.MODULE$, List.of(wholeKey()), List.of(key), null)
        .run(rows, keyedTotals, context.hashableBytes);
  }

  private List<Attribute> values() {
    return totals.results().stream()
        .skip(totals.keys().size())
        .map(NamedExpression::toAttribute)
        .toList();
  }

  /** The keys as one struct, since that matches its like even where it holds a NULL. */
  private Expression wholeKey() {
    List<Expression> fields = new ArrayList<>();
    for (Expression part : totals.keys().isEmpty() ? List.of(Exprs.literal(0)) : totals.keys()) {
      fields.add(Literal$.MODULE$.apply("part" + fields.size()));
      fields.add(part);
    }
    return new CreateNamedStruct(seq(fields));
  }
}
