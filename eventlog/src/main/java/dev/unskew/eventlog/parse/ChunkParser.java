package dev.unskew.eventlog.parse;

import dev.unskew.eventlog.model.Event;
import dev.unskew.eventlog.model.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Parses a run of whole lines into one event each. Chunks are independent of one another. */
final class ChunkParser {
  /** Each operator of a plan takes two levels. */
  static final int MAX_NESTING = 2000;

  private static final String SQL = "org.apache.spark.sql.execution.ui.SparkListener";
  private static final Event IGNORED = new Event.Ignored();
  private static final Event DAMAGED = new Event.Damaged();
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .enable(JsonFactory.Feature.INTERN_PROPERTY_NAMES)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_NESTING)
                  .maxStringLength(EventReader.MAX_LINE_BYTES)
                  .build())
          .build();

  /** The lines of a chunk are nested too deeply to read. */
  static final class TooDeepException extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final byte[] bytes;
  private final int end;
  private final List<Event> events = new ArrayList<>();
  private final Map<String, Task.Executor> executors = new HashMap<>();

  ChunkParser(byte[] bytes, int end) {
    this.bytes = bytes;
    this.end = end;
  }

  List<Event> parse() {
    for (int from = 0; from < end; ) {
      from = parseUntilDamage(from);
    }
    return events;
  }

  /** One parser runs across the lines, since looking for their ends first costs a third more. */
  private int parseUntilDamage(int lineStart) {
    int from = hasByteOrderMark(lineStart) ? lineStart + 3 : lineStart;
    int position = from;
    JsonParser parser = JSON.createParser(ObjectReadContext.empty(), bytes, from, end - from);
    try (parser) {
      Json json = new Json(parser);
      while (parser.nextToken() != null) {
        Event event = event(json);
        if (event instanceof Event.Damaged) {
          return afterDamage(position);
        }
        events.add(event);
        position = from + (int) parser.currentLocation().getByteOffset();
      }
      return end;
    } catch (JacksonException _) {
      if (parser.streamReadContext().getNestingDepth() >= MAX_NESTING) {
        throw new TooDeepException();
      }
      return afterDamage(position);
    }
  }

  /** Records the line that follows the last sound event as damaged, and returns its end. */
  private int afterDamage(int lastEventEnd) {
    int position = lastEventEnd;
    while (position < end && Character.isWhitespace(bytes[position])) {
      position++;
    }
    if (hasByteOrderMark(position)) {
      return position; // Files that were saved with one, and then joined.
    }
    events.add(DAMAGED);
    while (position < end && bytes[position] != '\n') {
      position++;
    }
    return position + 1;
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
    return switch (json.text()) {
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
        while (json.nextField()) {
          json.skip();
        }
        yield IGNORED;
      }
    };
  }
}
