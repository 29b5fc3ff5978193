package dev.unskew.eventlog.compare;

import static java.util.Comparator.comparingLong;

import dev.unskew.eventlog.diagnosis.Finding;
import dev.unskew.eventlog.diagnosis.Kind;
import dev.unskew.eventlog.diagnosis.QueryName;
import dev.unskew.eventlog.diagnosis.Shares;
import dev.unskew.eventlog.diagnosis.Spread;
import dev.unskew.eventlog.diagnosis.TaskTimes;
import dev.unskew.eventlog.model.Query;
import dev.unskew.eventlog.model.Stage;
import dev.unskew.eventlog.model.Task;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of one query. docs/schema/compare.schema.json describes each field.
 *
 * @param skew the kind of its worst finding of skew, if it has one
 * @param stage that finding's stage, or else the stage with the slowest task
 */
public record QueryRun(
    QueryName query,
    boolean finished,
    Costs costs,
    @Nullable Kind skew,
    int stage,
    long slowestMillis,
    long medianMillis,
    @Nullable Double hotShare,
    TaskTimes taskTimes) {

  /** {@code query} has at least one stage, and {@code finding} is its worst skew. */
  static QueryRun of(Query query, QueryName name, @Nullable Finding finding, long logEnd) {
    Costs costs = Costs.of(query.endTime(logEnd) - query.start().time(), query.stages());
    boolean finished = query.status() == Query.Status.SUCCEEDED;
    if (finding != null) {
      Finding.Evidence evidence = finding.evidence();
      Finding.HotTask hot = evidence.hotTask();
      // Of two tasks, the UI's median is the hot one.
      long median =
          evidence.taskTimes().tasks() == 2
              ? evidence.timeMillis().min()
              : evidence.timeMillis().median();
      return new QueryRun(
          name,
          finished,
          costs,
          finding.kind(),
          finding.stage(),
          hot.millis(),
          median,
          hot.share(),
          evidence.taskTimes());
    }
    Stage stage = Collections.max(query.stages(), comparingLong(QueryRun::slowestMillis));
    List<Task> tasks = stage.results();
    Double share =
        tasks.stream()
            .max(comparingLong(Task::rowsRead))
            .map(task -> Shares.ofData(task, tasks))
            .orElse(null);
    TaskTimes times = TaskTimes.of(tasks);
    return new QueryRun(
        name,
        finished,
        costs,
        null,
        stage.id(),
        slowestMillis(stage),
        times.medianMillis(),
        share,
        times);
  }

  private static long slowestMillis(Stage stage) {
    return Spread.of(stage.results(), Task::runMillis).max();
  }

  /** The slowest task against the median. */
  public double imbalance() {
    return (double) slowestMillis / Math.max(medianMillis, 1);
  }
}
