package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.model.Task;
import java.util.List;

/** What made a task slow, when its data did not. */
enum Delay {
  GARBAGE_COLLECTION(
      "Much of its time went to garbage collection.",
      "Give executors more memory for each task, or cache less on their heaps."),
  FETCH_WAIT(
      "Most of its time went to waiting for shuffle blocks.",
      "Check the network, and the disks and load of the hosts that served the blocks."),
  SLOW_HOST(
      "Every slow task ran on one host, whose other tasks were slow too.",
      "Check or replace that host. With spark.speculation=true, Spark reruns slow tasks elsewhere;"
          + " use it only if tasks have no side effects."),
  START_UP(
      "The slow tasks were the first on their executors, so the time is start-up: loading code,"
          + " compiling it, opening connections.",
      "Keep executors alive between jobs, and move costly set-up out of tasks."),
  WAITING(
      "It used little CPU, so it waited: for storage, a service, a lock or a Python worker.",
      "Look for slow calls out of the task, and take a thread dump in the Spark UI next time."),
  UNKNOWN(
      "The log does not show why.",
      "Look for rows that are costly to process, and take a thread dump in the Spark UI next time.");

  final String explanation;
  final String advice;

  Delay(String explanation, String advice) {
    this.explanation = explanation;
    this.advice = advice;
  }

  /** Why {@code task} was slow, where {@code slow} are the slow ones among {@code tasks}. */
  static Delay of(Task task, List<Task> slow, List<Task> tasks) {
    if (task.gcMillis() >= 0.3 * task.millis()) {
      return GARBAGE_COLLECTION;
    }
    if (task.fetchWaitMillis() >= 0.5 * task.millis()) {
      return FETCH_WAIT;
    }
    if (isOnSlowHost(task, slow, tasks)) {
      return SLOW_HOST;
    }
    if (slow.size() > 1
        && isFirstOnExecutor(task, tasks)
        && isFirstOnExecutor(slow.getLast(), tasks)) {
      return START_UP;
    }
    // Spark 1 logs no CPU time.
    return task.cpuMillis() > 0 && task.cpuMillis() < 0.25 * task.millis() ? WAITING : UNKNOWN;
  }

  /** Whether it was in the first wave of tasks that its executor got. */
  static boolean isFirstOnExecutor(Task task, List<Task> tasks) {
    return tasks.stream()
        .noneMatch(other ->
            other.executor().equals(task.executor())
                && other.launchTime() + other.wallMillis() / 2 < task.launchTime());
  }

  private static boolean isOnSlowHost(Task task, List<Task> slow, List<Task> tasks) {
    String host = task.executor().host();
    List<Task> neighbours =
        tasks.stream().filter(other -> other.executor().host().equals(host)).toList();
    return neighbours.size() > 1
        && slow.stream().allMatch(other -> other.executor().host().equals(host))
        && Spread.typical(neighbours, Task::millis) >= 2 * Spread.typical(tasks, Task::millis);
  }
}
