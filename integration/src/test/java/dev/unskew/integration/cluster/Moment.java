package dev.unskew.integration.cluster;

import dev.unskew.integration.cluster.Faults.Fault;
import dev.unskew.integration.cluster.Faults.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Strikes once, some way into a query's nth stage, counted from 0. Stages that are independent may
 * start in either order, so the way is a fraction of whatever tasks the stage turns out to have.
 */
final class Moment implements Function<Task, Fault> {
  private final int stage;
  private final double way;
  private final Supplier<Fault> strike;
  private final List<Integer> stagesSeen = new ArrayList<>();
  private int tasksStarted;
  private volatile boolean came;

  Moment(int stage, double way, Supplier<Fault> strike) {
    this.stage = stage;
    this.way = way;
    this.strike = strike;
  }

  @Override
  public Fault apply(Task task) {
    if (!stagesSeen.contains(task.stage())) {
      stagesSeen.add(task.stage());
    }
    if (came
        || stagesSeen.indexOf(task.stage()) != stage
        || ++tasksStarted < way * task.partitions()) {
      return Fault.NONE;
    }
    came = true;
    return strike.get();
  }

  boolean came() {
    return came;
  }
}
