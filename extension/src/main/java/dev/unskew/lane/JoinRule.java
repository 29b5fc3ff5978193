package dev.unskew.lane;

import static dev.unskew.lane.Join.LEFT;
import static dev.unskew.lane.Join.RIGHT;
import static dev.unskew.spark.Scala.concat;

import dev.unskew.core.Rule;
import dev.unskew.load.Load;
import dev.unskew.load.Span;
import dev.unskew.spark.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;

/**
 * Cuts a shuffled join's sides into slices, and gives every pair of slices a task.
 *
 * <pre>
 * SortMergeJoin(left outer)          ShuffledHashJoin(left outer)
 *   Sort(events)               =>      events: a slice for each task
 *   Sort(users)                        users:  the whole home for each task
 * </pre>
 *
 * Each pair of rows meets in exactly one task, so the matches are Spark's. But a row that goes to
 * several tasks cannot learn in any one of them that it matched nothing. Where the join's type asks
 * that, the tasks emit only matches and {@link Verdicts} adds the rest.
 */
final class JoinRule {
  private final LaneBuilder builder;
  private final Context context;
  private final SparkPlan operator;
  private final Join join;
  private final Demand demand;
  private final Verdicts verdicts;
  private final List<Lane> branches = new ArrayList<>();

  JoinRule(LaneBuilder builder, SparkPlan operator, Demand demand) {
    this.builder = builder;
    this.context = builder.context;
    this.operator = operator;
    this.join = Join.of((ShuffledJoin) operator);
    this.demand = demand;
    this.verdicts = new Verdicts(context, join, operator);
  }

  Lane apply() {
    boolean[] nullsAside = {setsNullsAside(LEFT), setsNullsAside(RIGHT)};
    List<Cut> cuts = cuts(nullsAside);
    Lane[] sides = new Lane[2];
    // The side to hash comes first. If it fits, a join on the other side need not keep its order.
    int first = join.buildSide(bytes(LEFT), bytes(RIGHT));
    for (int side : new int[] {first, 1 - first}) {
      boolean merges = side == first || sides[first].mostBytes() > hashableBytes();
      sides[side] = nullsAside[side] ? withoutNulls(side) : sliced(side, cuts, merges);
    }
    Lane left = sides[LEFT];
    Lane right = sides[RIGHT];
    if (left.isWhole() && right.isWhole()) {
      branches.add(whole(left, right));
    } else {
      grid(sides);
    }
    return branches.size() == 1 && branches.get(0).output().equals(Plans.output(operator))
        ? branches.get(0)
        : Moves.concat(branches, Plans.output(operator));
  }

  private Lane whole(Lane left, Lane right) {
    return operator instanceof ShuffledHashJoinExec
        ? Lane.sliced(
            Plans.withChildren(operator, left.plan(), right.plan()), left.homes(), Lane.UNKNOWN)
        : join.run(left, right, hashableBytes());
  }

  private void grid(Lane[] sides) {
    List<List<Integer>> tasks = List.of(new ArrayList<>(), new ArrayList<>());
    for (int home = 0; home < builder.homes.size(); home++) {
      List<Integer> rightTasks = sides[RIGHT].tasksOf(home);
      for (int leftTask : sides[LEFT].tasksOf(home)) {
        tasks.get(LEFT).addAll(Collections.nCopies(rightTasks.size(), leftTask));
        tasks.get(RIGHT).addAll(rightTasks);
      }
    }
    Lane[] cells = {
      builder.counted(Moves.pick(sides[LEFT], tasks.get(LEFT))),
      Moves.pick(sides[RIGHT], tasks.get(RIGHT))
    };
    boolean[] judgedApart = new boolean[2];
    for (int side = LEFT; side <= RIGHT; side++) {
      if (!sides[1 - side].isWhole()) {
        builder.repeats(sides[side]);
        judgedApart[side] = join.judges(side);
      }
    }
    if (!sides[LEFT].isWhole() && !sides[RIGHT].isWhole()) {
      context.use(Rule.GRID_JOIN);
    }
    context.use(judgedApart[LEFT] || judgedApart[RIGHT] ? Rule.PRESERVED_JOIN : Rule.SPLIT_JOIN);
    if (!(judgedApart[LEFT] && join.filtersLeft())) {
      branches.add(pairs(cells, typeInCells(judgedApart), sides));
    }
    for (int side = LEFT; side <= RIGHT; side++) {
      if (judgedApart[side]) {
        branches.add(verdicts.of(side, sides[side], cells[side], cells[1 - side], tasks.get(side)));
      }
    }
  }

  /** A merge streams its left side and holds a key of its right, so the larger key goes left. */
  private Lane pairs(Lane[] cells, JoinType type, Lane[] sides) {
    if (type instanceof Inner$
        && largestKeyInATask(RIGHT, sides) > largestKeyInATask(LEFT, sides)) {
      return Moves.project(
          join.from(RIGHT, type).run(cells[RIGHT], cells[LEFT], hashableBytes()),
          concat(cells[LEFT].output(), cells[RIGHT].output()));
    }
    return join.from(LEFT, type).run(cells[LEFT], cells[RIGHT], hashableBytes());
  }

  private double largestKeyInATask(int side, Lane[] sides) {
    return IntStream.range(0, builder.homes.size())
        .mapToDouble(home ->
            load(side).largestKeyBytes(builder.homes.get(home)) / sides[side].tasksOf(home).size())
        .max()
        .orElse(0);
  }

  private JoinType typeInCells(boolean[] judgedApart) {
    if (!judgedApart[LEFT] && !judgedApart[RIGHT]) {
      return join.type();
    } else if (join.judges(LEFT) && !judgedApart[LEFT]) {
      return LeftOuter$.MODULE$;
    }
    return join.judges(RIGHT) && !judgedApart[RIGHT] ? RightOuter$.MODULE$ : Inner$.MODULE$;
  }

  private Lane sliced(int side, List<Cut> cuts, boolean merges) {
    boolean isRepeated = cuts.stream().anyMatch(cut -> cut.slices(1 - side) > 1);
    boolean isCut = cuts.stream().anyMatch(cut -> cut.slices(side) > 1);
    return builder.input(
        operator,
        side,
        demand
            .withTasks(cuts.stream().map(cut -> cut.slices(side)).toList())
            .rerunning(isRepeated || (isCut && join.judges(1 - side)))
            .inOrder(merges));
  }

  private List<Cut> cuts(boolean[] nullsAside) {
    double[] work = context.loads.of(operator).work;
    double[] remaining = work.clone();
    Load[] loads = {load(LEFT), load(RIGHT)};
    for (int p = 0; p < work.length; p++) {
      double rows = Math.max(1, loads[LEFT].rows[p] + loads[RIGHT].rows[p]);
      for (int side = LEFT; side <= RIGHT; side++) {
        remaining[p] -= nullsAside[side] ? work[p] * loads[side].nullRows[p] / rows : 0;
      }
    }
    List<Integer> tasks = builder.share(demand, remaining, work).tasks();
    List<Cut> cuts = new ArrayList<>();
    for (int home = 0; home < tasks.size(); home++) {
      Span span = builder.homes.get(home);
      Cut.Side left = side(LEFT, span, nullsAside[LEFT]);
      Cut.Side right = side(RIGHT, span, nullsAside[RIGHT]);
      double pairWork =
          span.sum(context.loads.of(operator).pairWork)
              - span.sum(loads[LEFT].pairWork)
              - span.sum(loads[RIGHT].pairWork);
      cuts.add(
          context.settings.force()
              ? Cut.forced(tasks.get(home), left, right)
              : Cut.best(tasks.get(home), left, right, pairWork));
    }
    return cuts;
  }

  private Cut.Side side(int side, Span span, boolean nullsAside) {
    Load load = load(side);
    double kept = nullsAside ? 1 - span.sum(load.nullRows) / Math.max(1, span.sum(load.rows)) : 1;
    boolean canCut =
        !nullsAside
            && !(side == RIGHT && join.matchesOnce())
            && !AggregateRule.isSettled(LaneBuilder.inputOf(operator, side), context);
    boolean holdsOneRow = join.filtersLeft() && join.condition() == null;
    return new Cut.Side(
        span.sum(load.work) * Math.max(0, kept),
        canCut,
        join.judges(side),
        holdsOneRow ? 0 : load.largestKeyBytes(span) / context.taskMemoryBytes);
  }

  private boolean setsNullsAside(int side) {
    return !builder.homes.isEmpty()
        && IntStream.range(0, builder.homes.size())
            .allMatch(home ->
                NullBypass.pays(
                    operator,
                    side,
                    context.loads,
                    builder.homes.get(home).start(),
                    demand.tasks().get(home)));
  }

  private Lane withoutNulls(int side) {
    context.use(join.judges(1 - side) ? Rule.PRESERVED_JOIN : Rule.SPLIT_JOIN);
    Lane all = builder.input(operator, side, demand.inOrder(false).rerunning(join.judges(side)));
    Expression hasNull =
        join.keys(side).stream().<Expression>map(IsNull::new).reduce(Or::new).orElseThrow();
    if (join.judges(side)) {
      verdicts.unmatched(side, Moves.filter(all, hasNull)).ifPresent(branches::add);
    }
    Lane keyed = Moves.gather(Moves.filter(all, new Not(hasNull)));
    return keyed.then(keyed.plan(), mostKeyedBytes(side, all));
  }

  /** The sample says how many rows are NULL, so a tenth of them is allowed for its error. */
  private double mostKeyedBytes(int side, Lane all) {
    Load load = load(side);
    return all.mostBytes() == Lane.UNKNOWN
        ? Lane.UNKNOWN
        : builder.homes.stream()
            .mapToInt(Span::start)
            .mapToDouble(p -> load.bytes[p] * Math.max(0.1, 1.1 - load.nullRows[p] / load.rows[p]))
            .max()
            .orElseThrow();
  }

  /** Nothing, where the merge's order is used: by the operator above, or by the user. */
  private double hashableBytes() {
    boolean orderIsUsed = demand.ordered() || UsersSorts.inStage(operator);
    return orderIsUsed && !(operator instanceof ShuffledHashJoinExec) ? -1 : context.hashableBytes;
  }

  private Load load(int side) {
    return context.loads.of(LaneBuilder.inputOf(operator, side));
  }

  private double bytes(int side) {
    return builder.homes.stream().mapToDouble(span -> span.sum(load(side).bytes)).sum();
  }
}
