package dev.unskew.runner.measure;

import dev.unskew.core.Measurement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/** Records every task that a Spark application runs while some work is under way. */
public final class Meter extends SparkListener {
  private record Finished(int stageId, Measurement.Task task) {}

  // Task ids rise in launch order.
  private final Map<Long, Finished> byTaskId = new TreeMap<>();
  private final Map<Integer, String> stageNames = new HashMap<>();
  private int runningJobs;
  private long busySince;
  private long busyMillis;

  private Meter() {}

  /** Runs {@code work}. Nothing else may use the application meanwhile. */
  public static Measurement measure(SparkSession session, Runnable work) {
    SparkContext context = session.sparkContext();
    Meter meter = new Meter();
    awaitEvents(context);
    context.addSparkListener(meter);
    try {
      long start = System.nanoTime();
      work.run();
      double wallMillis = (System.nanoTime() - start) / 1e6;
      awaitEvents(context);
      return meter.result(wallMillis);
    } finally {
      context.removeSparkListener(meter);
    }
  }

  @Override
  public synchronized void onJobStart(SparkListenerJobStart job) {
    if (runningJobs++ == 0) {
      busySince = job.time();
    }
  }

  @Override
  public synchronized void onJobEnd(SparkListenerJobEnd job) {
    if (runningJobs > 0 && --runningJobs == 0) {
      busyMillis += job.time() - busySince;
    }
  }

  @Override
  public synchronized void onStageSubmitted(SparkListenerStageSubmitted stage) {
    stageNames.put(stage.stageInfo().stageId(), stage.stageInfo().name());
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd end) {
    TaskMetrics metrics = end.taskMetrics();
    if (metrics == null) {
      return; // The executor was lost, and its figures with it.
    }
    var task =
        new Measurement.Task(
            (metrics.executorCpuTime() + metrics.executorDeserializeCpuTime()) / 1e6,
            (double) (metrics.executorRunTime() + metrics.executorDeserializeTime()),
            metrics.shuffleReadMetrics().totalBytesRead(),
            metrics.shuffleReadMetrics().recordsRead(),
            peakMemoryOf(metrics),
            metrics.diskBytesSpilled());
    byTaskId.put(end.taskInfo().taskId(), new Finished(end.stageId(), task));
  }

  /**
   * What the task really held, which Spark records from 4.0. Its older metric adds up the peaks
   * that operators report, and a hash join reports none.
   */
  private static long peakMemoryOf(TaskMetrics metrics) {
    long held = 0;
    for (String place : List.of("OnHeap", "OffHeap")) {
      var peak = metrics.nameToAccums().get("internal.metrics.peak" + place + "ExecutionMemory");
      if (peak.isEmpty()) {
        return metrics.peakExecutionMemory();
      }
      held += (Long) peak.get().value();
    }
    return held;
  }

  private synchronized Measurement result(double wallMillis) {
    Map<Integer, List<Measurement.Task>> byStage = new LinkedHashMap<>();
    for (Finished finished : byTaskId.values()) {
      byStage.computeIfAbsent(finished.stageId(), id -> new ArrayList<>()).add(finished.task());
    }
    List<Measurement.Stage> stages =
        byStage.entrySet().stream()
            .map(stage ->
                new Measurement.Stage(
                    stage.getKey(),
                    stageNames.getOrDefault(stage.getKey(), ""),
                    List.copyOf(stage.getValue())))
            .toList();
    return new Measurement(wallMillis, Math.max(0, wallMillis - busyMillis), stages);
  }

  private static void awaitEvents(SparkContext context) {
    try {
      context.listenerBus().waitUntilEmpty(60_000);
    } catch (TimeoutException e) {
      throw new IllegalStateException("Spark's listeners are more than a minute behind", e);
    }
  }
}
