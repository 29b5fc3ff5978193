package dev.unskew.eventlog.model;

import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/** One run of a stage. A retry runs only the partitions that are missing. */
public final class Attempt {
  /** Only the slowest tasks keep their SQL metrics, since only they can be a finding's subject. */
  private static final int DETAILED_TASKS = 8;

  /** A task that has started and not ended. */
  public record Running(int partition, long launchTime) {}

  private record Detailed(Task task, SqlMetrics metrics) {}

  private final int id;
  private final List<Task> successes = new ArrayList<>();
  private final List<Failure> failures = new ArrayList<>();
  private final Map<Long, Running> running = new HashMap<>();
  private final PriorityQueue<Detailed> slowest =
      new PriorityQueue<>(comparingInt(detailed -> detailed.task().millis()));
  private int taskEnds;

  Attempt(int id) {
    this.id = id;
  }

  void started(long taskId, Running task) {
    running.put(taskId, task);
  }

  void ended(long taskId) {
    running.remove(taskId);
    taskEnds++;
  }

  void succeeded(Task task, SqlMetrics metrics) {
    successes.add(task);
    if (slowest.size() < DETAILED_TASKS || task.millis() > slowest.element().task().millis()) {
      slowest.add(new Detailed(task, metrics));
      if (slowest.size() > DETAILED_TASKS) {
        slowest.remove();
      }
    }
  }

  void failed(Failure failure) {
    failures.add(failure);
  }

  public int id() {
    return id;
  }

  public int taskEnds() {
    return taskEnds;
  }

  /** Every success, as the Spark UI counts them. */
  public List<Task> successes() {
    return successes;
  }

  /** The first success of each partition, without speculative twins and reruns. */
  public List<Task> firstSuccesses() {
    BitSet seen = new BitSet();
    List<Task> first = new ArrayList<>(successes.size());
    for (Task task : successes) {
      if (!seen.get(task.partition())) {
        seen.set(task.partition());
        first.add(task);
      }
    }
    return first;
  }

  public List<Failure> failures() {
    return failures;
  }

  public List<Running> running() {
    return List.copyOf(running.values());
  }

  /** The SQL metrics of {@code task}, if it is among the slowest. */
  public SqlMetrics sqlMetricsOf(Task task) {
    for (Detailed detailed : slowest) {
      if (detailed.task().equals(task)) {
        return detailed.metrics();
      }
    }
    return SqlMetrics.NONE;
  }
}
