package dev.unskew.eventlog.compare;

import dev.unskew.eventlog.model.Attempt;
import dev.unskew.eventlog.model.Failure;
import dev.unskew.eventlog.model.Stage;
import dev.unskew.eventlog.model.Task;
import java.util.Collection;

/** What some work took, failed attempts included. A fix can move cost from one to another. */
public record Costs(
    long wallMillis, long taskMillis, long cpuMillis, long shuffleBytes, long spillBytes) {

  static Costs of(long wallMillis, Collection<Stage> stages) {
    Costs costs = new Costs(Math.max(0, wallMillis), 0, 0, 0, 0);
    for (Stage stage : stages) {
      for (Attempt attempt : stage.attempts()) {
        for (Task task : attempt.successes()) {
          costs = costs.plus(task, task.millis());
        }
        for (Failure failure : attempt.failures()) {
          // A task that died with its executor reports no run time.
          Task task = failure.task();
          costs = costs.plus(task, failure.isFatal() ? task.wallMillis() : task.millis());
        }
      }
    }
    return costs;
  }

  private Costs plus(Task task, long millis) {
    return new Costs(
        wallMillis,
        taskMillis + millis,
        cpuMillis + task.cpuMillis(),
        shuffleBytes + task.writtenBytes(),
        spillBytes + task.diskSpillBytes());
  }
}
