package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.diagnosis.Finding.Basis;
import dev.unskew.eventlog.diagnosis.Finding.HotTask;
import dev.unskew.eventlog.model.Attempt;
import dev.unskew.eventlog.model.SqlMetrics;
import dev.unskew.eventlog.model.Task;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on a stage's tasks, before it is placed in the plan.
 *
 * @param metrics the hot task's; none if it never finished
 * @param cause what the figures show, in a sentence or two
 * @param delay what held a straggler up
 */
record HotSpot(
    Kind kind,
    Attempt attempt,
    HotTask task,
    SqlMetrics metrics,
    int hotTasks,
    long costMillis,
    String cause,
    @Nullable Delay delay) {

  /** {@code hot} are tasks that finished, the slowest first. */
  static HotSpot of(
      StageContext context, Attempt attempt, Kind kind, List<Task> hot, long cost, String cause) {
    Task task = hot.getFirst();
    HotTask summary =
        new HotTask(
            task.partition(),
            true,
            task.runMillis(),
            task.rowsRead(),
            task.bytesRead(),
            Shares.ofData(task, context.stage().results()),
            Basis.METRICS);
    return new HotSpot(
        kind, attempt, summary, attempt.sqlMetricsOf(task), hot.size(), cost, cause, null);
  }

  HotSpot delayedBy(Delay reason) {
    String explained = cause + " " + reason.explanation;
    return new HotSpot(kind, attempt, task, metrics, hotTasks, costMillis, explained, reason);
  }
}
