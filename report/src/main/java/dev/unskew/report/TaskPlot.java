package dev.unskew.report;

import dev.unskew.core.Units;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * A stage's task times, from the fastest to the slowest.
 *
 * @param millis ascending; where there are many tasks, each is the slowest of several neighbours
 * @param scaleMillis the time that fills the plot's height
 */
public record TaskPlot(
    String label, int tasks, double medianMillis, List<Double> millis, double scaleMillis)
    implements Block {
  private static final int MAX_COLUMNS = 200;

  /** A plot of task times given in any order, on its own scale. */
  public static TaskPlot of(String label, double[] taskMillis) {
    double[] sorted = taskMillis.length == 0 ? new double[1] : taskMillis.clone();
    Arrays.sort(sorted);
    List<Double> columns =
        IntStream.of(lastOfEachColumn(sorted.length, MAX_COLUMNS))
            .mapToObj(i -> sorted[i])
            .toList();
    return new TaskPlot(
        label, taskMillis.length, sorted[sorted.length / 2], columns, columns.getLast());
  }

  /** This plot on the taller of its own scale and {@code other}'s, so that the two compare. */
  public TaskPlot scaledWith(TaskPlot other) {
    return new TaskPlot(
        label, tasks, medianMillis, millis, Math.max(scaleMillis, other.scaleMillis));
  }

  List<Double> columns(int atMost) {
    return IntStream.of(lastOfEachColumn(millis.size(), atMost)).mapToObj(millis::get).toList();
  }

  double height(double taskMillis) {
    return scaleMillis > 0 ? taskMillis / scaleMillis : 0;
  }

  boolean standsOut(double taskMillis) {
    return taskMillis > 3 * medianMillis && height(taskMillis) > 0.25;
  }

  String caption() {
    return "%s %s, median %s, slowest %s"
        .formatted(
            String.format(Locale.ROOT, "%,d", tasks),
            tasks == 1 ? "task" : "tasks",
            Units.millis(medianMillis),
            Units.millis(millis.getLast()));
  }

  private static int[] lastOfEachColumn(int values, int atMost) {
    int columns = Math.min(values, atMost);
    return IntStream.rangeClosed(1, columns)
        .map(column -> (int) ((long) column * values / columns) - 1)
        .toArray();
  }
}
