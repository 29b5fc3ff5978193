package dev.unskew.eventlog.parse;

import dev.unskew.eventlog.model.Event;
import dev.unskew.eventlog.model.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Parses a run of whole lines into one event each. Chunks are independent of one another. */
final class ChunkParser {
  private static final String SQL = "org.apache.spark.sql.execution.ui.SparkListener";
  private static final Event IGNORED = new Event.Ignored();
  private static final Event DAMAGED = new Event.Damaged();

  private final byte[] bytes;
  private final int end;
  private final Map<String, Task.Executor> executors = new HashMap<>();

  /** The byte before {@code end} is a newline. */
  ChunkParser(byte[] bytes, int end) {
    this.bytes = bytes;
    this.end = end;
  }

  List<Event> parse() {
    List<Event> events = new ArrayList<>();
    JsonScanner scanner = new JsonScanner(bytes);
    for (int start = 0; start < end; ) {
      scanner.startLine(hasByteOrderMark(start) ? start + 3 : start);
      events.add(line(scanner));
      start = scanner.position();
      while (bytes[start++] != '\n') {
        // Only a damaged line has a rest.
      }
    }
    return events;
  }

  private Event line(JsonScanner scanner) {
    try {
      Event event = scanner.peek() == '\n' ? IGNORED : event(new Json(scanner));
      return scanner.peek() == '\n' ? event : DAMAGED;
    } catch (JsonScanner.DamageException _) {
      return DAMAGED;
    }
  }

  private boolean hasByteOrderMark(int at) {
    return at + 2 < end
        && bytes[at] == (byte) 0xEF
        && bytes[at + 1] == (byte) 0xBB
        && bytes[at + 2] == (byte) 0xBF;
  }

  private Event event(Json json) {
    if (!json.isObject() || !json.nextField() || !json.name().equals("Event")) {
      return DAMAGED;
    }
    return switch (json.recurringText()) {
      case "SparkListenerTaskEnd" -> new TaskParser(json).end(executors);
      case "SparkListenerTaskStart" -> new TaskParser(json).start();
      case "SparkListenerLogStart" -> new SchedulerParser(json).version(true);
      case "DBCEventLoggingListenerMetadata" -> new SchedulerParser(json).version(false);
      case "SparkListenerEnvironmentUpdate" -> new SchedulerParser(json).environment();
      case "SparkListenerApplicationStart" -> new SchedulerParser(json).applicationStart();
      case "SparkListenerApplicationEnd" -> new SchedulerParser(json).applicationEnd();
      case "SparkListenerExecutorAdded" -> new SchedulerParser(json).executorAdded();
      case "SparkListenerExecutorRemoved" -> new SchedulerParser(json).executorRemoved();
      case "SparkListenerJobStart" -> new SchedulerParser(json).jobStart();
      case "SparkListenerJobEnd" -> new SchedulerParser(json).jobEnd();
      case "SparkListenerStageSubmitted" -> new SchedulerParser(json).stageSubmitted();
      case "SparkListenerStageCompleted" -> new SchedulerParser(json).stageCompleted();
      case SQL + "SQLExecutionStart" -> new SqlParser(json).start();
      case SQL + "SQLAdaptiveExecutionUpdate" -> new SqlParser(json).plan();
      case SQL + "DriverAccumUpdates" -> new SqlParser(json).driverMetrics();
      case SQL + "SQLExecutionEnd" -> new SqlParser(json).end();
      case "dev.unskew.DecisionEvent" -> DecisionParser.parse(json);
      default -> {
        json.skipOtherFields();
        yield IGNORED;
      }
    };
  }
}
