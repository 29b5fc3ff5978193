package dev.unskew.eventlog.model;

/**
 * One attempt at a partition, with the metrics that it reported. A million must fit in a small
 * heap.
 *
 * @param partition the RDD partition; before Spark 3.3, the index in its stage attempt
 * @param wallMillis from launch to finish
 * @param runMillis the Spark UI's "Duration"
 * @param peakRows the most rows that any SQL operator put out
 */
public record Task(
    int partition,
    Executor executor,
    long launchTime,
    int wallMillis,
    int runMillis,
    int cpuMillis,
    int gcMillis,
    int fetchWaitMillis,
    long inputRows,
    long inputBytes,
    long shuffleRows,
    long shuffleBytes,
    long writtenRows,
    long writtenBytes,
    long memorySpillBytes,
    long diskSpillBytes,
    long peakRows) {

  /** Where a task ran. */
  public record Executor(String id, String host) {}

  /** How long it ran. Some Spark versions multiply the run time by the task's CPUs. */
  public int millis() {
    return wallMillis > 0 ? Math.min(runMillis, wallMillis) : runMillis;
  }

  public long rowsRead() {
    return inputRows + shuffleRows;
  }

  /** The most rows that it made at any point. */
  public long outputRows() {
    return Math.max(peakRows, writtenRows);
  }

  public long bytesRead() {
    return inputBytes + shuffleBytes;
  }
}
