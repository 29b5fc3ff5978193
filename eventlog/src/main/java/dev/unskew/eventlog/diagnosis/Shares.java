package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.model.Task;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task's part of its stage. */
public final class Shares {
  private Shares() {}

  /** Its share of the rows read or of the shuffled bytes, whichever is more; null if neither. */
  public static @Nullable Double ofData(Task task, List<Task> stage) {
    double rows = of(task.rowsRead(), Spread.sum(stage, Task::rowsRead));
    double bytes =
        rows == 0
            ? of(task.bytesRead(), Spread.sum(stage, Task::bytesRead))
            : of(task.shuffleBytes(), Spread.sum(stage, Task::bytesRead));
    return rows == 0 && bytes == 0 ? null : Math.max(rows, bytes);
  }

  /** From 0 to 1, to four places. */
  static double of(long part, long whole) {
    return whole <= 0 ? 0 : Math.ceil(Math.clamp((double) part / whole, 0, 1) * 1e4) / 1e4;
  }
}
