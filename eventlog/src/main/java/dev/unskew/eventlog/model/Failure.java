package dev.unskew.eventlog.model;

/**
 * An attempt that did not succeed. Its task's metrics are partial, or all zero.
 *
 * @param message what Spark gave as the reason
 */
public record Failure(Task task, Cause cause, String message) {
  /** Why an attempt ended. */
  public enum Cause {
    /** Its executor ended, through no fault of the cluster. */
    EXECUTOR_DIED,
    OUT_OF_MEMORY,
    FETCH_FAILED,
    /** Spark or the user stopped it. */
    KILLED,
    OTHER
  }

  /** Whether too much data in one task could have caused it. */
  public boolean isFatal() {
    return cause == Cause.EXECUTOR_DIED || cause == Cause.OUT_OF_MEMORY;
  }
}
