package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.model.Task;
import java.util.List;

/** What a stage's typical task does, to measure the others against. */
record Typical(long millis, long cpuMillis, long rows, long bytes, long outputRows) {
  /** Healthy stages vary by up to twice their median. */
  static final int LOPSIDED = 3;

  private static final int EXPLOSION_FACTOR = 10;

  /** Below these, even a large ratio is noise. */
  private static final long MIN_ROWS = 100;

  private static final long MIN_BYTES = 64 << 10;

  /** A scan's bytes vary with caching and footers, so they count only where its rows are huge. */
  private static final int HUGE_ROW_BYTES = 64 << 10;

  static Typical of(List<Task> tasks) {
    return new Typical(
        Spread.typical(tasks, Task::millis),
        Spread.typical(tasks, Task::cpuMillis),
        Spread.typical(tasks, Task::rowsRead),
        Spread.typical(tasks, Typical::weight),
        Spread.typical(tasks, Task::outputRows));
  }

  /** How many times the typical task's data {@code task} read, by rows or by bytes. */
  double dataRatio(Task task) {
    return Math.max(rowsRatio(task.rowsRead(), rows), bytesRatio(weight(task), bytes));
  }

  /** Whether {@code task} multiplied its rows far more than the typical task did. */
  boolean isExplosion(Task task) {
    double input = Math.max(dataRatio(task), 1);
    // With lopsided input too, the output must be far more so.
    double needed = input < LOPSIDED ? LOPSIDED : EXPLOSION_FACTOR;
    return task.outputRows() >= 2 * task.rowsRead()
        && rowsRatio(task.outputRows(), outputRows) >= needed * input;
  }

  /** 1 where the rows are too few to matter. */
  static double rowsRatio(long rows, long typical) {
    return rows < MIN_ROWS ? 1 : (double) rows / Math.max(typical, 1);
  }

  static double bytesRatio(long bytes, long typical) {
    return bytes < MIN_BYTES ? 1 : (double) bytes / Math.max(typical, 1);
  }

  private static long weight(Task task) {
    boolean hugeRows = task.inputBytes() >= HUGE_ROW_BYTES * task.inputRows();
    return task.shuffleBytes() + (hugeRows ? task.inputBytes() : 0);
  }
}
