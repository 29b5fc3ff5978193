package dev.unskew.core;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one run of some Spark work cost.
 *
 * @param wallMillis from start to finish, on the machines that really ran it
 * @param driverMillis the part of that time in which no job was running
 * @param stages every stage that ran a task, in the order of their first tasks
 */
public record Measurement(double wallMillis, double driverMillis, List<Stage> stages) {

  /**
   * One attempt at a task.
   *
   * @param readBytes shuffle bytes read
   * @param readRows shuffle rows read
   * @param peakMemoryBytes the peak of its sort, join and aggregation buffers
   * @param spillBytes bytes spilled to disk
   */
  public record Task(
      double cpuMillis,
      double runMillis,
      long readBytes,
      long readRows,
      long peakMemoryBytes,
      long spillBytes) {}

  /** A stage's tasks, at least one, in launch order. */
  public record Stage(int id, String name, List<Task> tasks) {
    /** Each task's CPU time, in launch order. */
    public double[] cpuMillis() {
      return tasks.stream().mapToDouble(Task::cpuMillis).toArray();
    }

    public double longestCpuMillis() {
      return tasks.stream().mapToDouble(Task::cpuMillis).max().orElse(0);
    }

    public double medianCpuMillis() {
      double[] sorted = tasks.stream().mapToDouble(Task::cpuMillis).sorted().toArray();
      return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public long readRows() {
      return tasks.stream().mapToLong(Task::readRows).sum();
    }
  }

  /**
   * A simulation: each stage's tasks replayed on {@code slots} slots for their CPU time, one stage
   * after another. It leaves out network, disk and scheduling.
   */
  public double clusterMillis(int slots) {
    return stages.stream().mapToDouble(stage -> Slots.finishTime(stage.cpuMillis(), slots)).sum();
  }

  /** The CPU time of all tasks. */
  public double cpuMillis() {
    return tasks().mapToDouble(Task::cpuMillis).sum();
  }

  /** The CPU time of the longest task. */
  public double longestTaskMillis() {
    return tasks().mapToDouble(Task::cpuMillis).max().orElse(0);
  }

  /** The most shuffle bytes that one task read. */
  public long largestReadBytes() {
    return tasks().mapToLong(Task::readBytes).max().orElse(0);
  }

  /** The most execution memory that one task held. */
  public long peakMemoryBytes() {
    return tasks().mapToLong(Task::peakMemoryBytes).max().orElse(0);
  }

  public long spillBytes() {
    return tasks().mapToLong(Task::spillBytes).sum();
  }

  /** The stage that read the most shuffle rows, which is where a skewed key does its harm. */
  public Optional<Stage> heaviestShuffleStage() {
    return stages.stream()
        .filter(stage -> stage.readRows() > 0)
        .max(Comparator.comparingLong(Stage::readRows));
  }

  private Stream<Task> tasks() {
    return stages.stream().flatMap(stage -> stage.tasks().stream());
  }
}
