package dev.unskew.spark;

import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/**
 * What the application can run at once.
 *
 * @param slots the task slots that it has, can get, or was told to plan for
 * @param taskMemoryBytes the execution memory that a task can count on when every slot is busy
 */
public record Cluster(int slots, double taskMemoryBytes) {
  private static final long RESERVED_BYTES = 300L << 20;

  /** Dynamic allocation is unbounded by default, and no cluster is. */
  private static final int MOST_EXECUTORS = 500;

  public static Cluster of(SparkContext context) {
    SparkConf conf = context.conf();
    int present =
        context.maxNumConcurrentTasks(context.resourceProfileManager().defaultResourceProfile());
    int executors = Math.max(1, context.getExecutorIds().size());
    int perExecutor =
        Math.max(
            Math.max(1, present / executors),
            (int) (conf.getInt("spark.executor.cores", 1) / conf.getDouble("spark.task.cpus", 1)));
    int promised =
        conf.getBoolean("spark.dynamicAllocation.enabled", false)
            ? conf.getInt("spark.dynamicAllocation.maxExecutors", MOST_EXECUTORS)
            : conf.getInt("spark.executor.instances", 0);
    int attainable = context.isLocal() ? 0 : Math.min(promised, 100_000) * perExecutor;
    return new Cluster(
        Math.max(context.defaultParallelism(), Math.max(present, attainable)),
        executionMemory(context) / perExecutor);
  }

  /** Cached blocks may hold the storage fraction, and execution cannot evict them from it. */
  private static double executionMemory(SparkContext context) {
    SparkConf conf = context.conf();
    long heap =
        context.isLocal()
            ? Runtime.getRuntime().maxMemory()
            : (long) context.executorMemory() << 20;
    double unified =
        conf.getBoolean("spark.memory.offHeap.enabled", false)
            ? (double) conf.getSizeAsBytes("spark.memory.offHeap.size", "0")
            : (heap - RESERVED_BYTES) * conf.getDouble("spark.memory.fraction", 0.6);
    return Math.max(1 << 20, unified * (1 - conf.getDouble("spark.memory.storageFraction", 0.5)));
  }
}
