package dev.unskew.integration.cluster;

import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.util.TaskCompletionListener;

/** A plugin through which each task, as it starts, asks the test what shall befall it. */
public final class Faults implements SparkPlugin {
  enum Fault {
    NONE,
    /** The executor's JVM ends at once. */
    CRASH,
    /** The task does its work, and then fails. */
    FAIL,
    /** The task waits for a while, unless it is killed. */
    STALL
  }

  /** A task that is starting. {@code jobGroup} is null if it has none. */
  record Task(
      int stage, int stageAttempt, int partition, int partitions, int attempt, String jobGroup)
      implements Serializable {
    boolean isFirstTry() {
      return stageAttempt == 0 && attempt == 0;
    }
  }

  private static final long STALL_MILLIS = 5000;

  private static volatile Function<Task, Fault> plan = _ -> Fault.NONE;

  /** Does some work while {@code faults} decides each task's fate, one task at a time. */
  static <T> T during(Function<Task, Fault> faults, Supplier<T> work) {
    plan = faults;
    try {
      return work.get();
    } finally {
      plan = _ -> Fault.NONE;
    }
  }

  static void pause(long millis) {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
  }

  @Override
  public DriverPlugin driverPlugin() {
    return new DriverPlugin() {
      @Override
      public synchronized Object receive(Object task) {
        return plan.apply((Task) task);
      }
    };
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new OnExecutor();
  }

  private static final class OnExecutor implements ExecutorPlugin {
    private PluginContext driver;

    @Override
    public void init(PluginContext context, Map<String, String> settings) {
      driver = context;
    }

    @Override
    public void onTaskStart() {
      TaskContext context = TaskContext.get();
      switch (ask(context)) {
        case NONE -> {}
        case CRASH -> Runtime.getRuntime().halt(1);
        case FAIL ->
            context.addTaskCompletionListener(
                (TaskCompletionListener)
                    _ -> {
                      throw new IllegalStateException("An injected failure");
                    });
        case STALL -> {
          for (long waited = 0; waited < STALL_MILLIS && !context.isInterrupted(); waited += 20) {
            pause(20);
          }
        }
      }
    }

    private Fault ask(TaskContext context) {
      try {
        return (Fault)
            driver.ask(
                new Task(
                    context.stageId(),
                    context.stageAttemptNumber(),
                    context.partitionId(),
                    context.numPartitions(),
                    context.attemptNumber(),
                    context.getLocalProperty("spark.jobGroup.id")));
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }
}
