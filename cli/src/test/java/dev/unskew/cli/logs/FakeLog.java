package dev.unskew.cli.logs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Writes the log of a job that a test cannot provoke on one machine. Each stage is its own job. */
final class FakeLog {
  private static final long START = 1_700_000_000_000L;

  /** A task, typical until a test changes it. */
  static final class Task {
    String reason = "Success";
    String lossReason = "Container killed for exceeding memory limits";
    boolean causedByApp = true;
    boolean ends = true;
    int partition;
    String executor;
    long startsAfter;
    long millis = 1000;
    long cpuMillis = 900;
    long gcMillis;
    long fetchWaitMillis;
    long shuffleRows = 10_000;
    long inputRows;
    long writtenRows;
    long spillBytes;

    void scale(int factor) {
      millis *= factor;
      cpuMillis *= factor;
      shuffleRows *= factor;
      inputRows *= factor;
    }
  }

  private final List<String> lines = new ArrayList<>();
  private long now = START;
  private long taskId;
  private int stage = -1;
  private boolean failed;

  /** An application with four executors of four cores, each on a host of its own. */
  FakeLog(String id, Map<String, String> settings) {
    event("SparkListenerLogStart", "Spark Version", "3.5.1");
    event("SparkListenerEnvironmentUpdate", "Spark Properties", settings);
    event("SparkListenerApplicationStart", "App ID", id, "App Name", "nightly", "Timestamp", now);
    for (int executor = 0; executor < 4; executor++) {
      event(
          "SparkListenerExecutorAdded",
          "Executor ID",
          "" + executor,
          "Executor Info",
          object("Total Cores", 4));
    }
  }

  FakeLog() {
    this("app-1", Map.of());
  }

  /** A job whose first task has {@code factor} times the others' data, and takes as much longer. */
  static FakeLog skewed(String id, int factor) {
    return new FakeLog(id, Map.of()).job("load", 16, (i, task) -> task.scale(i == 0 ? factor : 1));
  }

  /** A whole job of one stage, whose tasks all start at once. */
  FakeLog job(String description, int tasks, BiConsumer<Integer, Task> shape) {
    return startJob(description, tasks).tasks(0, tasks, shape).endJob();
  }

  /** Starts a stage that reads the shuffle of the stage before. */
  FakeLog startJob(String description, int tasks) {
    stage++;
    event(
        "SparkListenerJobStart",
        "Job ID",
        stage,
        "Submission Time",
        now,
        "Stage IDs",
        List.of(stage),
        "Properties",
        Map.of("spark.job.description", description));
    return event(
        "SparkListenerStageSubmitted",
        "Stage Info",
        object(
            "Stage ID",
            stage,
            "Number of Tasks",
            tasks,
            "Parent IDs",
            List.of(stage - 1),
            "Submission Time",
            now));
  }

  FakeLog tasks(int attempt, int tasks, BiConsumer<Integer, Task> shape) {
    long end = now;
    for (int i = 0; i < tasks; i++) {
      Task task = new Task();
      task.partition = i;
      task.executor = "" + i % 4;
      shape.accept(i, task);
      write(attempt, task);
      end = Math.max(end, now + task.startsAfter + task.millis);
    }
    now = end;
    return this;
  }

  FakeLog endJob() {
    return event(
        "SparkListenerJobEnd",
        "Job ID",
        stage,
        "Completion Time",
        now,
        "Job Result",
        object("Result", failed ? "JobFailed" : "JobSucceeded"));
  }

  FakeLog failJob() {
    failed = true;
    endJob();
    failed = false;
    return this;
  }

  FakeLog event(String type, Object... fields) {
    Map<String, Object> event = object("Event", type);
    event.putAll(object(fields));
    lines.add(Unskew.JSON.writeValueAsString(event));
    return this;
  }

  /** The log so far. */
  String unfinished() {
    return String.join("\n", lines) + "\n";
  }

  String text() {
    return unfinished() + "{\"Event\":\"SparkListenerApplicationEnd\",\"Timestamp\":" + now + "}\n";
  }

  Path writeTo(Path file) throws IOException {
    return Files.writeString(file, text());
  }

  static Map<String, Object> object(Object... fields) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < fields.length; i += 2) {
      object.put((String) fields[i], fields[i + 1]);
    }
    return object;
  }

  private void write(int attempt, Task task) {
    long launch = now + task.startsAfter;
    Map<String, Object> info =
        object(
            "Task ID",
            taskId++,
            "Partition ID",
            task.partition,
            "Launch Time",
            launch,
            "Finish Time",
            launch + task.millis,
            "Executor ID",
            task.executor,
            "Host",
            "host-" + task.executor);
    event(
        "SparkListenerTaskStart",
        "Stage ID",
        stage,
        "Stage Attempt ID",
        attempt,
        "Task Info",
        info);
    if (!task.ends) {
      return;
    }
    Map<String, Object> metrics =
        object(
            "Executor Run Time",
            task.millis,
            "Executor CPU Time",
            task.cpuMillis * 1_000_000,
            "JVM GC Time",
            task.gcMillis,
            "Disk Bytes Spilled",
            task.spillBytes,
            "Shuffle Read Metrics",
            object(
                "Total Records Read",
                task.shuffleRows,
                "Remote Bytes Read",
                100 * task.shuffleRows,
                "Fetch Wait Time",
                task.fetchWaitMillis),
            "Shuffle Write Metrics",
            object(
                "Shuffle Records Written",
                task.writtenRows,
                "Shuffle Bytes Written",
                100 * task.writtenRows),
            "Input Metrics",
            object("Records Read", task.inputRows, "Bytes Read", 100 * task.inputRows));
    event(
        "SparkListenerTaskEnd",
        "Stage ID",
        stage,
        "Stage Attempt ID",
        attempt,
        "Task End Reason",
        object(
            "Reason",
            task.reason,
            "Exit Caused By App",
            task.causedByApp,
            "Loss Reason",
            task.lossReason),
        "Task Info",
        info,
        "Task Metrics",
        task.reason.equals("Success") ? metrics : null);
  }
}
