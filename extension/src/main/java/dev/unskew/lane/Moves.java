package dev.unskew.lane;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.exec.HashRouting;
import dev.unskew.exec.HashRouting.Run;
import dev.unskew.exec.LaneExchangeExec;
import dev.unskew.exec.LaneNode.Shape;
import dev.unskew.exec.MapRowsExec;
import dev.unskew.exec.PrefixSorter;
import dev.unskew.exec.PrefixSorter.Ties;
import dev.unskew.exec.RegroupExec;
import dev.unskew.exec.RegroupedRDD.Piece;
import dev.unskew.spark.Plans;
import dev.unskew.window.RangeRouting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;

/** The steps from which the rules build lanes. None of them moves a row to another home. */
final class Moves {
  private Moves() {}

  static Lane filter(Lane lane, Expression condition) {
    return lane.then(new FilterExec(condition, lane.plan()), lane.mostBytes());
  }

  /** The new columns must be no wider than the old. */
  static Lane project(Lane lane, List<? extends NamedExpression> columns) {
    return lane.then(new ProjectExec(seq(columns), lane.plan()), lane.mostBytes());
  }

  static Lane mapRows(Lane lane, String name, List<Attribute> output, MapRowsExec.Step step) {
    Shape shape = new Shape(output, lane.homes().size(), List.of());
    return Lane.sliced(
        new MapRowsExec(name, "", shape, lane.plan(), step), lane.homes(), Lane.UNKNOWN);
  }

  static Lane sort(Lane lane, List<SortOrder> order) {
    if (Plans.isSorted(lane.plan(), order)) {
      return lane;
    }
    // A slice is mostly one key, which Spark's own sort passes over quickly.
    SparkPlan sorted =
        lane.isWhole() && PrefixSorter.gains(order)
            ? PrefixSorter.plan(order, lane.plan(), Ties.AS_THEY_CAME)
            : new SortExec(seq(order), false, lane.plan(), 0);
    return lane.reordered(sorted, lane.mostBytes(), false);
  }

  /** Sorts so that even ties come out in the same order every time. */
  static Lane sortTotally(Lane lane, List<SortOrder> order) {
    return lane.tiesFixed() && Plans.isSorted(lane.plan(), order)
        ? lane
        : lane.reordered(
            PrefixSorter.plan(order, lane.plan(), Ties.BY_BYTES), lane.mostBytes(), true);
  }

  /** A lane whose task <i>i</i> runs this one's task {@code tasks.get(i)}. */
  static Lane pick(Lane lane, List<Integer> tasks) {
    if (tasks.equals(IntStream.range(0, lane.homes().size()).boxed().toList())) {
      return lane;
    }
    Shape shape = new Shape(lane.output(), tasks.size(), Plans.order(lane.plan()));
    List<List<Piece>> pieces = tasks.stream().map(task -> List.of(new Piece(0, task))).toList();
    return Lane.sliced(
        new RegroupExec(shape, List.of(lane.plan()), pieces),
        tasks.stream().map(lane.homes()::get).toList(),
        lane.mostBytes());
  }

  /** All the lanes' tasks. */
  static Lane concat(List<Lane> lanes, List<Attribute> output) {
    List<List<Piece>> tasks = new ArrayList<>();
    for (int lane = 0; lane < lanes.size(); lane++) {
      for (int task = 0; task < lanes.get(lane).homes().size(); task++) {
        tasks.add(List.of(new Piece(lane, task)));
      }
    }
    return regroup(lanes, output, tasks);
  }

  /** One task for each home, which runs that home's task of every one of these whole lanes. */
  static Lane zip(List<Lane> lanes, List<Attribute> output) {
    return regroup(
        lanes,
        output,
        lanes.get(0).homes().stream()
            .map(
                home -> IntStream.range(0, lanes.size()).mapToObj(i -> new Piece(i, home)).toList())
            .toList());
  }

  private static Lane regroup(List<Lane> lanes, List<Attribute> output, List<List<Piece>> tasks) {
    List<SparkPlan> plans = lanes.stream().map(Lane::plan).toList();
    return Lane.sliced(
        new RegroupExec(new Shape(output, tasks.size(), List.of()), plans, tasks),
        tasks.stream().map(t -> lanes.get(t.get(0).parent()).homes().get(t.get(0).task())).toList(),
        Lane.UNKNOWN);
  }

  /** Shuffles each home back into one task. */
  static Lane gather(Lane lane) {
    int homes = Collections.max(lane.homes()) + 1;
    return lane.isWhole() ? lane : hash(lane, List.of(), Collections.nCopies(homes, 1));
  }

  /** Shuffles each home into {@code tasks.get(home)} tasks, by the keys' hash. */
  static Lane hash(Lane lane, List<? extends Expression> keys, List<Integer> tasks) {
    List<Integer> homes = homesOf(tasks);
    HashRouting routing = new HashRouting(List.copyOf(keys), targets(lane, tasks));
    return new Lane(
        new LaneExchangeExec(lane.plan(), homes.size(), routing),
        homes,
        Lane.UNKNOWN,
        List.copyOf(keys),
        null,
        false);
  }

  /** Shuffles each home into {@code tasks.get(home)} tasks, with hot keys cut along the order. */
  static Lane range(Lane lane, List<Expression> keys, List<SortOrder> order, List<Integer> tasks) {
    List<Integer> homes = homesOf(tasks);
    RangeRouting routing = new RangeRouting(keys, order, lane.output(), targets(lane, tasks));
    return new Lane(
        new LaneExchangeExec(lane.plan(), homes.size(), routing),
        homes,
        Lane.UNKNOWN,
        null,
        routing,
        false);
  }

  /** Shuffles task <i>i</i>'s rows into task {@code targets.get(i)} of a lane with these homes. */
  static Lane send(Lane lane, List<Integer> targets, List<Integer> homes, double mostBytes) {
    HashRouting routing =
        new HashRouting(List.of(), targets.stream().map(target -> new Run(target, 1)).toList());
    return Lane.sliced(new LaneExchangeExec(lane.plan(), homes.size(), routing), homes, mostBytes);
  }

  private static List<Integer> homesOf(List<Integer> tasks) {
    List<Integer> homes = new ArrayList<>();
    for (int home = 0; home < tasks.size(); home++) {
      homes.addAll(Collections.nCopies(tasks.get(home), home));
    }
    return homes;
  }

  private static List<Run> targets(Lane lane, List<Integer> tasks) {
    List<Run> runs = new ArrayList<>();
    int first = 0;
    for (int count : tasks) {
      runs.add(new Run(first, count));
      first += count;
    }
    return lane.homes().stream().map(runs::get).toList();
  }
}
