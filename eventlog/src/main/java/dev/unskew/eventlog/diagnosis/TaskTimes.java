package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.model.Task;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The shape of a stage's task times, small enough to plot.
 *
 * @param millis ascending; where there are many tasks, each is the slowest of several neighbours
 */
public record TaskTimes(int tasks, long medianMillis, List<Long> millis) {
  public static final int MAX_POINTS = 200;

  public static TaskTimes of(List<Task> tasks) {
    long[] sorted = Spread.sorted(tasks, Task::runMillis);
    return new TaskTimes(
        sorted.length,
        Spread.quantile(sorted, 0.5),
        lastOfEachGroup(sorted.length, MAX_POINTS).mapToObj(i -> sorted[i]).toList());
  }

  /** Cuts the indexes of {@code values} into at most {@code groups} runs, and gives each's last. */
  public static IntStream lastOfEachGroup(int values, int groups) {
    int count = Math.min(values, groups);
    return IntStream.rangeClosed(1, count).map(group -> (int) ((long) group * values / count) - 1);
  }
}
