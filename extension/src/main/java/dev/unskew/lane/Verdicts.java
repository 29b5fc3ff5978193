package dev.unskew.lane;

import static dev.unskew.spark.Scala.concat;

import dev.unskew.exec.RowBytes;
import dev.unskew.spark.Exprs;
import dev.unskew.spark.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Finds out, once for each row of a repeated side, whether it matched in any slice of the other.
 *
 * <pre>
 * anti join on identity
 *   customers, read once
 *   LaneExchange                     back to the task that holds those customers
 *     identity of
 *       semi join                    in each task of the grid, over just the columns it compares
 *         customers, repeated
 *         orders, a slice
 * </pre>
 *
 * A row's identity is the bytes of the columns that the join compares, since fetch order varies.
 * Rows that agree on those get the same verdict anyway, and each is emitted for itself.
 */
final class Verdicts {
  private final Context context;
  private final Join join;
  private final SparkPlan operator;

  Verdicts(Context context, Join join, SparkPlan operator) {
    this.context = context;
    this.join = join;
    this.operator = operator;
  }

  /**
   * What the join emits for a side's rows, other than pairs.
   *
   * @param rows the side's lane
   * @param repeated the same, as each task of the grid has it
   * @param other the other side, as each task of the grid has it
   * @param origins for each task of the grid, the task of {@code rows} that it repeats
   */
  Lane of(int side, Lane rows, Lane repeated, Lane other, List<Integer> origins) {
    List<Attribute> compared = compared(side);
    Lane matches =
        join.from(side, LeftSemi$.MODULE$)
            .run(
                Moves.project(repeated, compared),
                Moves.project(other, compared(1 - side)),
                context.hashableBytes);
    Alias matchedId = Exprs.alias(new RowBytes(compared), "matched");
    // A hash table for this join keeps one entry for each identity, however many tasks sent it.
    Lane matched =
        Moves.send(
            Moves.project(matches, List.of(matchedId)),
            origins,
            rows.homes(),
            2 * rows.mostBytes());
    Alias id = Exprs.alias(new RowBytes(compared), "identity");
    Lane judged =
        new Join(
                join.filtersLeft() ? join.type() : LeftAnti$.MODULE$,
                List.of(id.toAttribute()),
                List.of(matchedId.toAttribute()),
                null)
            .run(
                Moves.project(rows, concat(rows.output(), List.of(id))),
                matched,
                context.hashableBytes);
    return padded(judged);
  }

  /** What the join emits for rows that cannot match, if anything. */
  Optional<Lane> unmatched(int side, Lane rows) {
    context.repeatability.require(LaneBuilder.inputOf(operator, side), join.keys(side));
    return join.type() instanceof LeftSemi$ ? Optional.empty() : Optional.of(padded(rows));
  }

  /** Two passes must see the same values in these columns. */
  private List<Attribute> compared(int side) {
    List<Expression> tests = new ArrayList<>(join.keys(side));
    if (join.condition() != null) {
      tests.add(join.condition());
    }
    SparkPlan input = LaneBuilder.inputOf(operator, side);
    List<Attribute> columns = Exprs.readBy(tests, Plans.output(input));
    context.repeatability.require(input, columns);
    return columns;
  }

  /** The join's columns, with those that the rows lack as for a row without a match. */
  private Lane padded(Lane rows) {
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute column : Plans.output(operator)) {
      Expression missing =
          join.type() instanceof ExistenceJoin
              ? Exprs.literal(false)
              : Exprs.nullOf(column.dataType());
      columns.add(
          rows.plan().outputSet().contains(column) ? column : Exprs.aliasAs(missing, column));
    }
    Lane lane = Moves.project(rows, columns);
    return Lane.sliced(lane.plan(), lane.homes(), Lane.UNKNOWN);
  }
}
