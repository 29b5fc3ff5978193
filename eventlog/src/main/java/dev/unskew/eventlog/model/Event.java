package dev.unskew.eventlog.model;

import dev.unskew.core.Decision;
import dev.unskew.eventlog.plan.PlanNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of a Spark listener event that a diagnosis needs. */
public sealed interface Event {
  /** Stands for a missing id. */
  int NO_ID = -1;

  /** {@code opensLog} is false where a vendor repeats the version in each part of a log. */
  record Version(String sparkVersion, boolean opensLog) implements Event {}

  record Environment(Map<String, String> settings) implements Event {}

  record ApplicationStart(String id, @Nullable String attempt, String name, long time)
      implements Event {}

  record ApplicationEnd(long time) implements Event {}

  record ExecutorAdded(String id, int cores) implements Event {}

  record ExecutorRemoved(String id, long time) implements Event {}

  record JobStart(Query.Start job, long executionId, boolean streaming, List<Integer> stages)
      implements Event {}

  record JobEnd(long id, long time, boolean failed) implements Event {}

  record StageSubmitted(int stage, long time, Stage.Submission info) implements Event {}

  record StageCompleted(int stage) implements Event {}

  record TaskStart(int stage, int attempt, long taskId, Attempt.Running task) implements Event {}

  /** {@code failure} is null for a success. */
  record TaskEnd(
      int stage, int attempt, long taskId, Task task, SqlMetrics metrics, @Nullable Failure failure)
      implements Event {}

  record SqlStart(Query.Start execution, @Nullable PlanNode plan) implements Event {}

  record SqlPlan(long executionId, PlanNode plan) implements Event {}

  record SqlDriverMetrics(long executionId, SqlMetrics metrics) implements Event {}

  record SqlEnd(long executionId, long time, @Nullable Boolean failed) implements Event {}

  record Decided(Decision decision) implements Event {}

  /** A line that is no JSON event. */
  record Damaged() implements Event {}

  /** An event that says nothing about skew. */
  record Ignored() implements Event {}
}
