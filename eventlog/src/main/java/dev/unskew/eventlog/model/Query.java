package dev.unskew.eventlog.model;

import dev.unskew.core.Decision;
import dev.unskew.eventlog.plan.PlanNode;
import dev.unskew.eventlog.plan.Signature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A SQL execution, or a job outside of one. */
public final class Query {
  /** How a query ended. */
  public enum Status {
    SUCCEEDED,
    FAILED,
    /** The log stops before the query does. */
    UNFINISHED
  }

  /**
   * What is known as a query starts.
   *
   * @param id the SQL execution's id, or else the job's
   * @param callSite the user's line of code; or empty
   * @param settings the session's settings, where they differ from the application's
   */
  public record Start(
      boolean sql,
      long id,
      long time,
      String description,
      String callSite,
      Map<String, String> settings) {}

  private final Start start;
  private final List<Stage> stages = new ArrayList<>();
  private final List<PlanNode> plans = new ArrayList<>();
  private final Map<Long, List<Long>> driverMetrics = new HashMap<>();
  private final List<Decision> decisions = new ArrayList<>();
  private Signature signature = Signature.NONE;
  private Status status = Status.UNFINISHED;
  private @Nullable Boolean lastJobFailed;
  private boolean streaming;
  private long endTime;

  Query(Start start) {
    this.start = start;
  }

  void planned(PlanNode plan) {
    if (plans.isEmpty() && signature.equals(Signature.NONE)) {
      signature = Signature.of(plan);
    }
    plans.add(plan);
  }

  void driverUpdated(long accumulatorId, long value) {
    driverMetrics.computeIfAbsent(accumulatorId, _ -> new ArrayList<>()).add(value);
  }

  void markStreaming() {
    streaming = true;
  }

  void jobEnded(boolean failed) {
    lastJobFailed = failed;
  }

  /** {@code failed} is null where Spark does not say, as for SQL before 3.4. */
  void ended(long time, @Nullable Boolean failed) {
    endTime = time;
    status =
        Boolean.TRUE.equals(failed == null ? lastJobFailed : failed)
            ? Status.FAILED
            : Status.SUCCEEDED;
    if (status == Status.SUCCEEDED && stages.stream().allMatch(Query::isTooBriefToBlame)) {
      // Plans are most of a log's weight, and an application can run thousands of brief queries.
      plans.clear();
      driverMetrics.clear();
    }
  }

  private static boolean isTooBriefToBlame(Stage stage) {
    for (Attempt attempt : stage.attempts()) {
      for (Task task : attempt.successes()) {
        if (task.millis() >= Application.NOTICEABLE_MILLIS) {
          return false;
        }
      }
    }
    return stage.failures().isEmpty();
  }

  public Start start() {
    return start;
  }

  public List<Stage> stages() {
    return stages;
  }

  /** Every version of the plan, the final one last. */
  public List<PlanNode> plans() {
    return plans;
  }

  public Signature signature() {
    return signature;
  }

  /** The values that the driver gave one SQL accumulator, in order. */
  public List<Long> driverMetric(long accumulatorId) {
    return driverMetrics.getOrDefault(accumulatorId, List.of());
  }

  /** What Unskew did, if it was loaded. */
  public List<Decision> decisions() {
    return decisions;
  }

  public Status status() {
    return status;
  }

  public boolean isStreaming() {
    return streaming;
  }

  /** When it ended, or {@code logEnd} if it did not. */
  public long endTime(long logEnd) {
    return status == Status.UNFINISHED ? logEnd : endTime;
  }
}
