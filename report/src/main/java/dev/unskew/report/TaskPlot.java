package dev.unskew.report;

import dev.unskew.core.Units;
import dev.unskew.eventlog.diagnosis.TaskTimes;
import dev.unskew.eventlog.diagnosis.Words;
import java.util.Arrays;
import java.util.List;

/**
 * A stage's task times, from the fastest to the slowest.
 *
 * @param millis ascending; where there are many tasks, each is the slowest of several neighbours
 * @param scaleMillis the time that fills the plot's height
 */
public record TaskPlot(
    String label, int tasks, double medianMillis, List<Double> millis, double scaleMillis)
    implements Block {

  /** A plot of task times given in any order, on its own scale. */
  public static TaskPlot of(String label, double[] taskMillis) {
    double[] sorted = taskMillis.length == 0 ? new double[1] : taskMillis.clone();
    Arrays.sort(sorted);
    List<Double> columns =
        TaskTimes.lastOfEachGroup(sorted.length, TaskTimes.MAX_POINTS)
            .mapToObj(i -> sorted[i])
            .toList();
    return new TaskPlot(
        label, taskMillis.length, sorted[sorted.length / 2], columns, columns.getLast());
  }

  /** A plot of the tasks in a log. */
  public static TaskPlot of(String label, TaskTimes times) {
    List<Double> columns =
        times.tasks() == 0 ? List.of(0.0) : times.millis().stream().map(Long::doubleValue).toList();
    return new TaskPlot(label, times.tasks(), times.medianMillis(), columns, columns.getLast());
  }

  /** This plot on the taller of its own scale and {@code other}'s, so that the two compare. */
  public TaskPlot scaledWith(TaskPlot other) {
    return new TaskPlot(
        label, tasks, medianMillis, millis, Math.max(scaleMillis, other.scaleMillis));
  }

  List<Double> columns(int atMost) {
    return TaskTimes.lastOfEachGroup(millis.size(), atMost).mapToObj(millis::get).toList();
  }

  double height(double taskMillis) {
    return scaleMillis > 0 ? taskMillis / scaleMillis : 0;
  }

  boolean standsOut(double taskMillis) {
    return taskMillis > 2.5 * medianMillis && height(taskMillis) > 0.25;
  }

  String caption() {
    return "%s, median %s, slowest %s"
        .formatted(
            Words.count(tasks, "task"), Units.millis(medianMillis), Units.millis(millis.getLast()));
  }
}
