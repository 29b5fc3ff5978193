package dev.unskew.integration.cluster;

import dev.unskew.integration.cluster.Faults.Fault;
import dev.unskew.integration.cluster.Faults.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Strikes once, as the nth task of a query's nth stage starts. Both count from 0. */
final class Moment implements Function<Task, Fault> {
  private final int stage;
  private final Supplier<Fault> strike;
  private final List<Integer> stagesSeen = new ArrayList<>();
  private int tasksToGo;
  private volatile boolean came;

  Moment(int stage, int task, Supplier<Fault> strike) {
    this.stage = stage;
    this.tasksToGo = task;
    this.strike = strike;
  }

  @Override
  public Fault apply(Task task) {
    if (!stagesSeen.contains(task.stage())) {
      stagesSeen.add(task.stage());
    }
    if (came || stagesSeen.indexOf(task.stage()) != stage || tasksToGo-- > 0) {
      return Fault.NONE;
    }
    came = true;
    return strike.get();
  }

  boolean came() {
    return came;
  }
}
