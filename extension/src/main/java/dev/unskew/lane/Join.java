package dev.unskew.lane;

import static dev.unskew.spark.Scala.list;
import static dev.unskew.spark.Scala.orNull;
import static dev.unskew.spark.Scala.seq;

import dev.unskew.spark.Exprs;
import dev.unskew.spark.Types;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftExistence;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** An equi-join, apart from the algorithm that runs it and from its children. */
record Join(
    JoinType type,
    List<Expression> leftKeys,
    List<Expression> rightKeys,
    @Nullable Expression condition) {
  static final int LEFT = 0;
  static final int RIGHT = 1;

  static Join of(ShuffledJoin join) {
    return new Join(
        join.joinType(), list(join.leftKeys()), list(join.rightKeys()), orNull(join.condition()));
  }

  List<Expression> keys(int side) {
    return side == LEFT ? leftKeys : rightKeys;
  }

  /** The same match as another type of join, with {@code side} on the left. */
  Join from(int side, JoinType otherType) {
    return new Join(otherType, keys(side), keys(1 - side), condition);
  }

  /** Whether a row of this side is emitted, or not, according to whether it matched anything. */
  boolean judges(int side) {
    if (type instanceof InnerLike) {
      return false;
    }
    return type instanceof FullOuter$ || (side == RIGHT) == (type instanceof RightOuter$);
  }

  /** Whether it is a semi, anti or existence join, which emits no pairs. */
  boolean filtersLeft() {
    return LeftExistence.unapply(type).isDefined();
  }

  /** A scalar subquery's join, which fails if a left row matches twice. */
  boolean matchesOnce() {
    return type.toString().equals("LeftSingle");
  }

  /** The side to hash. Spark can hash a preserved side too, but has had faults in doing so. */
  int buildSide(double leftSize, double rightSize) {
    if (judges(LEFT) != judges(RIGHT)) {
      return judges(LEFT) ? RIGHT : LEFT;
    }
    return leftSize < rightSize ? LEFT : RIGHT;
  }

  /** Joins task <i>i</i> of one lane with task <i>i</i> of the other: by hash if that is safe. */
  Lane run(Lane left, Lane right, double hashableBytes) {
    int build = buildSide(left.mostBytes(), right.mostBytes());
    boolean fits = (build == LEFT ? left : right).mostBytes() <= hashableBytes;
    boolean canMerge = RowOrdering.isOrderable(seq(leftKeys)) && !matchesOnce();
    SparkPlan plan =
        (fits && Types.hashable(leftKeys)) || !canMerge
            ? new ShuffledHashJoinExec(
                seq(leftKeys),
                seq(rightKeys),
                type,
                build == LEFT ? BuildLeft$.MODULE$ : BuildRight$.MODULE$,
                Option.apply(condition),
                left.plan(),
                right.plan(),
                false)
            : new SortMergeJoinExec(
                seq(leftKeys),
                seq(rightKeys),
                type,
                Option.apply(condition),
                Moves.sort(left, Exprs.ascending(leftKeys)).plan(),
                Moves.sort(right, Exprs.ascending(rightKeys)).plan(),
                false);
    return Lane.sliced(plan, left.homes(), filtersLeft() ? 2 * left.mostBytes() : Lane.UNKNOWN);
  }
}
