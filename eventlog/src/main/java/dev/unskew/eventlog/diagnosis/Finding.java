package dev.unskew.eventlog.diagnosis;

import dev.unskew.core.Decision;
import dev.unskew.eventlog.plan.Side;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One stage that a few tasks held up. Its text is free of secrets. The JSON report holds it as it
 * is, and docs/schema/diagnose.schema.json describes each field.
 */
public record Finding(
    int stage,
    int stageAttempt,
    Kind kind,
    long costMillis,
    String headline,
    String cause,
    QueryName query,
    @Nullable String operator,
    List<String> keyColumns,
    @Nullable Side side,
    @Nullable String joinType,
    List<String> aqeReasons,
    List<String> aqeExplanations,
    Evidence evidence,
    @Nullable Death death,
    List<Decision> decisions,
    @Nullable String keysCommand,
    List<Advice> advice,
    List<PlanLine> plan) {

  public static final Comparator<Finding> WORST_FIRST =
      Comparator.comparing(Finding::killedItsQuery)
          .thenComparingLong(Finding::costMillis)
          .reversed();

  /** Whether the hot task's failures ended its query. */
  public boolean killedItsQuery() {
    return death != null && !death.recovered();
  }

  /** The successful tasks of the stage attempt, and the hot task. */
  public record Evidence(
      int slots,
      int hotTasks,
      HotTask hotTask,
      Spread timeMillis,
      Spread rowsRead,
      Spread bytesRead,
      Spread memorySpillBytes,
      Spread diskSpillBytes,
      TaskTimes taskTimes) {}

  /** A size is null where the log does not hold it; {@code sizedBy} says how it is known. */
  public record HotTask(
      int partition,
      boolean finished,
      long millis,
      @Nullable Long rowsRead,
      @Nullable Long bytesRead,
      @Nullable Double share,
      Basis sizedBy) {}

  /** How a task's size is known. */
  public enum Basis {
    METRICS("its metrics"),
    REMAINDER("what the other tasks left unread"),
    AQE_ESTIMATE("AQE's estimate"),
    PARTIAL_METRICS("what it had read when it stopped"),
    UNKNOWN("nothing");

    final String inWords;

    Basis(String inWords) {
      this.inWords = inWords;
    }

    @Override
    public String toString() {
      return Words.id(this);
    }
  }

  /** The hot partition's fatal failures. */
  public record Death(
      int failures, List<String> executors, int fetchFailures, String reason, boolean recovered) {}

  /** {@code code} is there to copy; {@code settings} is the same, for programs. */
  public record Advice(
      String id, String text, @Nullable String code, Map<String, String> settings) {
    Advice(String id, String text) {
      this(id, text, null, Map.of());
    }

    Advice(String id, String text, String code) {
      this(id, text, code, Map.of());
    }
  }

  /** One operator of the query's plan. */
  public record PlanLine(int depth, String name, String details, boolean inStage, boolean hot) {}
}
