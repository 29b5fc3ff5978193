package dev.unskew.eventlog.model;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A stage, with all of its attempts. */
public final class Stage {
  /**
   * What Spark says of a stage as it submits it.
   *
   * @param name its call site
   * @param scopes the operations that made its RDDs, from the first to the last
   * @param shuffledBy the RDD operation that reads a shuffle, such as {@code groupByKey}; or empty
   */
  public record Submission(
      String name, int tasks, List<Integer> parents, List<String> scopes, String shuffledBy) {
    static final Submission UNKNOWN = new Submission("", 0, List.of(), List.of(), "");
  }

  private final int id;
  private final Query query;
  private final Map<Integer, Attempt> attempts = new TreeMap<>();
  private final Map<Long, long[]> sqlTotals = new HashMap<>();
  private final BitSet finished = new BitSet();
  private final List<Task> results = new ArrayList<>();
  private Submission info = Submission.UNKNOWN;
  private long submitTime;
  private int slots;

  Stage(int id, Query query) {
    this.id = id;
    this.query = query;
  }

  void submitted(Submission submitted, long time) {
    if (info.equals(Submission.UNKNOWN)) {
      info = submitted;
      submitTime = time;
    }
  }

  void sawSlots(int available) {
    slots = Math.max(slots, available);
  }

  void succeeded(Attempt attempt, Task task, SqlMetrics metrics) {
    attempt.succeeded(task, metrics);
    if (!finished.get(task.partition())) {
      finished.set(task.partition());
      results.add(task);
      for (int i = 0; i < metrics.size(); i++) {
        sqlTotals.computeIfAbsent(metrics.id(i), _ -> new long[1])[0] += metrics.value(i);
      }
    }
  }

  Attempt attempt(int attemptId) {
    return attempts.computeIfAbsent(attemptId, Attempt::new);
  }

  public int id() {
    return id;
  }

  public Query query() {
    return query;
  }

  public Submission info() {
    return info;
  }

  public long submitTime() {
    return submitTime;
  }

  /** The most tasks that the application could run at once during this stage. */
  public int slots() {
    return Math.max(slots, 1);
  }

  public Collection<Attempt> attempts() {
    return attempts.values();
  }

  /** The first success of each partition, over all attempts. */
  public List<Task> results() {
    return results;
  }

  public boolean isFinished(int partition) {
    return finished.get(partition);
  }

  /** How many partitions the stage has. */
  public int partitions() {
    return Math.max(info.tasks(), results.size());
  }

  /** The SQL accumulators that the stage's tasks updated. */
  public Set<Long> sqlMetricIds() {
    return sqlTotals.keySet();
  }

  /** The sum of one SQL accumulator over {@link #results}. */
  public long sqlTotal(long accumulatorId) {
    long[] total = sqlTotals.get(accumulatorId);
    return total == null ? 0 : total[0];
  }

  public List<Failure> failures() {
    return attempts().stream().flatMap(attempt -> attempt.failures().stream()).toList();
  }
}
