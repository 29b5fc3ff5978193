package dev.unskew.eventlog.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unskew.eventlog.model.Attempt;
import dev.unskew.eventlog.model.Event;
import dev.unskew.eventlog.model.Failure;
import dev.unskew.eventlog.model.Failure.Cause;
import dev.unskew.eventlog.model.SqlMetrics;
import dev.unskew.eventlog.model.Task;
import java.util.Arrays;
import java.util.Map;

/** Reads one task's start or end. These events are nearly all of a large log. */
final class TaskParser {
  /** Above what Spark can schedule in one stage, and low enough to index a bit set. */
  private static final int MAX_PARTITION = 1 << 26;

  private static final int MAX_MESSAGE_LENGTH = 2000;

  private static final byte[] OUTPUT_ROWS = "\"number of output rows\"".getBytes(UTF_8);

  /** Half of a task's accumulables only repeat its Task Metrics. */
  private static final byte[] INTERNAL = "\"internal.".getBytes(UTF_8);

  private final Json json;
  private int stage;
  private int attempt;
  private long taskId;
  private int index;
  private int partition = Event.NO_ID;
  private String executor = "";
  private String host = "";
  private long launchTime;
  private long finishTime;
  private long runMillis;
  private long cpuNanos;
  private long gcMillis;
  private long fetchWaitMillis;
  private long inputRows;
  private long inputBytes;
  private long shuffleRows;
  private long shuffleBytes;
  private long writtenRows;
  private long writtenBytes;
  private long memorySpill;
  private long diskSpill;
  private long peakRows;
  private long[] sqlMetrics = {};
  private int sqlMetricsLength;
  private Map<String, String> reason = Map.of();

  /** Reads the rest of the event that {@code json} is in. */
  TaskParser(Json json) {
    this.json = json;
    while (json.nextField()) {
      switch (json.name()) {
        case "Stage ID" -> stage = json.smallNumber();
        case "Stage Attempt ID" -> attempt = json.smallNumber();
        case "Task End Reason" -> reason = json.texts();
        case "Task Info" -> info();
        case "Task Metrics" -> metrics();
        default -> json.skip();
      }
    }
    partition = Math.clamp(partition < 0 ? index : partition, 0, MAX_PARTITION);
  }

  Event start() {
    return new Event.TaskStart(stage, attempt, taskId, new Attempt.Running(partition, launchTime));
  }

  /** {@code executors} lets tasks share one object for each executor. */
  Event end(Map<String, Task.Executor> executors) {
    Task task =
        new Task(
            partition,
            executors.computeIfAbsent(executor, id -> new Task.Executor(id, host)),
            launchTime,
            millis(finishTime - launchTime),
            millis(runMillis),
            millis(cpuNanos / 1_000_000),
            millis(gcMillis),
            millis(fetchWaitMillis),
            inputRows,
            inputBytes,
            shuffleRows,
            shuffleBytes,
            writtenRows,
            writtenBytes,
            memorySpill,
            diskSpill,
            peakRows);
    SqlMetrics metrics = new SqlMetrics(Arrays.copyOf(sqlMetrics, sqlMetricsLength));
    boolean succeeded = "Success".equals(reason.get("Reason"));
    return new Event.TaskEnd(
        stage, attempt, taskId, task, metrics, succeeded ? null : failure(task));
  }

  private Failure failure(Task task) {
    String kind = reason.getOrDefault("Reason", "");
    String message = reason.getOrDefault("Loss Reason", reason.getOrDefault("Kill Reason", kind));
    Cause cause =
        switch (kind) {
          case "ExecutorLostFailure" ->
              "false".equals(reason.get("Exit Caused By App")) ? Cause.OTHER : Cause.EXECUTOR_DIED;
          case "FetchFailed" -> Cause.FETCH_FAILED;
          case "TaskKilled" -> Cause.KILLED;
          case "ExceptionFailure" -> {
            message = reason.get("Class Name") + ": " + reason.getOrDefault("Description", "");
            boolean memory = message.contains("MemoryError") || message.contains("worker exited");
            yield memory ? Cause.OUT_OF_MEMORY : Cause.OTHER;
          }
          default -> Cause.OTHER;
        };
    return new Failure(
        task, cause, message.substring(0, Math.min(message.length(), MAX_MESSAGE_LENGTH)));
  }

  private void info() {
    for (boolean open = json.isObject(); open && json.nextField(); ) {
      switch (json.name()) {
        case "Task ID" -> taskId = json.number();
        case "Index" -> index = json.smallNumber();
        case "Partition ID" -> partition = json.smallNumber();
        case "Launch Time" -> launchTime = json.number();
        case "Finish Time" -> finishTime = json.number();
        case "Executor ID" -> executor = json.recurringText();
        case "Host" -> host = json.recurringText();
        case "Accumulables" -> {
          for (boolean list = json.isArray(); list && json.nextElement(); ) {
            accumulable();
          }
        }
        default -> json.skip();
      }
    }
  }

  private void accumulable() {
    long id = 0;
    long update = -1;
    boolean countsRows = false;
    for (boolean open = json.isObject(); open && json.nextField(); ) {
      switch (json.name()) {
        case "ID" -> id = json.number();
        case "Name" -> {
          if (json.startsWith(INTERNAL)) {
            json.skipOtherFields();
            return;
          }
          countsRows = json.startsWith(OUTPUT_ROWS);
          json.skip();
        }
        case "Update" -> {
          update = json.quotedNumber();
          json.skipOtherFields();
          open = false;
        }
        default -> json.skip();
      }
    }
    if (update < 0) {
      return;
    }
    if (sqlMetricsLength == sqlMetrics.length) {
      sqlMetrics = Arrays.copyOf(sqlMetrics, 2 * sqlMetricsLength + 32);
    }
    sqlMetrics[sqlMetricsLength++] = id;
    sqlMetrics[sqlMetricsLength++] = update;
    if (countsRows) {
      peakRows = Math.max(peakRows, update);
    }
  }

  /** The groups' field names are distinct, so one switch serves them all. */
  private void metrics() {
    for (boolean open = json.isObject(); open && json.nextField(); ) {
      switch (json.name()) {
        case "Shuffle Read Metrics", "Shuffle Write Metrics", "Input Metrics" -> metrics();
        case "Executor Run Time" -> runMillis = json.number();
        case "Executor CPU Time" -> cpuNanos = json.number();
        case "JVM GC Time" -> gcMillis = json.number();
        case "Memory Bytes Spilled" -> memorySpill = json.number();
        case "Disk Bytes Spilled" -> diskSpill = json.number();
        case "Fetch Wait Time" -> fetchWaitMillis = json.number();
        case "Remote Bytes Read", "Local Bytes Read" -> shuffleBytes += json.number();
        case "Total Records Read" -> shuffleRows = json.number();
        case "Shuffle Bytes Written" -> writtenBytes = json.number();
        case "Shuffle Records Written" -> writtenRows = json.number();
        case "Bytes Read" -> inputBytes = json.number();
        case "Records Read" -> inputRows = json.number();
        default -> json.skip();
      }
    }
  }

  private static int millis(long millis) {
    return Math.clamp(millis, 0, Integer.MAX_VALUE);
  }
}
