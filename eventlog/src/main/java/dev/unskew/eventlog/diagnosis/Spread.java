package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.model.Task;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/** One metric over a stage's tasks, as the Spark UI's summary shows it. */
public record Spread(long min, long p25, long median, long p75, long max) {
  public static Spread of(List<Task> tasks, ToLongFunction<Task> metric) {
    long[] sorted = sorted(tasks, metric);
    return new Spread(
        quantile(sorted, 0),
        quantile(sorted, 0.25),
        quantile(sorted, 0.5),
        quantile(sorted, 0.75),
        quantile(sorted, 1));
  }

  /** The median. Of very few values it is the lower middle one, since the upper may be hot. */
  public static long typical(List<Task> tasks, ToLongFunction<Task> metric) {
    int count = tasks.size();
    return count == 0 ? 0 : sorted(tasks, metric)[count <= 4 ? (count - 1) / 2 : count / 2];
  }

  public static long sum(List<Task> tasks, ToLongFunction<Task> metric) {
    long sum = 0;
    for (Task task : tasks) {
      sum += metric.applyAsLong(task);
    }
    return sum;
  }

  static long[] sorted(List<Task> tasks, ToLongFunction<Task> metric) {
    long[] values = new long[tasks.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = metric.applyAsLong(tasks.get(i));
    }
    Arrays.sort(values);
    return values;
  }

  /** Spark does not interpolate. */
  static long quantile(long[] sorted, double fraction) {
    int index = Math.min((int) (fraction * sorted.length), sorted.length - 1);
    return index < 0 ? 0 : sorted[index];
  }
}
