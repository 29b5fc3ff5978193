package dev.unskew.eventlog.diagnosis;

import static java.util.Comparator.comparingLong;

import dev.unskew.core.Slots;
import dev.unskew.eventlog.model.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Replays a stage's tasks on its slots, as they were and as they could have been. */
final class Savings {
  private final List<Task> tasks;
  private final int slots;
  private final double stageMillis;

  Savings(List<Task> tasks, int slots) {
    this.tasks = new ArrayList<>(tasks);
    this.tasks.sort(comparingLong(Task::launchTime));
    this.slots = slots;
    stageMillis = finishTime(_ -> false, 0);
  }

  double stageMillis() {
    return stageMillis;
  }

  /** The time saved if the {@code slow} tasks' extra work were spread over every slot. */
  long ifSpread(Predicate<Task> slow, long typicalMillis) {
    double even = (double) Spread.sum(tasks, Task::millis) / slots;
    return Math.round(Math.max(0, stageMillis - Math.max(even, finishTime(slow, typicalMillis))));
  }

  /** The time saved if their extra time were gone. */
  long ifGone(Predicate<Task> slow, long typicalMillis) {
    return Math.round(Math.max(0, stageMillis - finishTime(slow, typicalMillis)));
  }

  private double finishTime(Predicate<Task> slow, long typicalMillis) {
    double[] millis = new double[tasks.size()];
    for (int i = 0; i < millis.length; i++) {
      Task task = tasks.get(i);
      millis[i] = slow.test(task) ? Math.min(task.millis(), typicalMillis) : task.millis();
    }
    return Slots.finishTime(millis, slots);
  }
}
