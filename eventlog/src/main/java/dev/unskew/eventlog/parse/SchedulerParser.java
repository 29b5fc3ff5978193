package dev.unskew.eventlog.parse;

import dev.unskew.eventlog.model.Event;
import dev.unskew.eventlog.model.Query;
import dev.unskew.eventlog.model.Stage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one event about the application, an executor, a job or a stage. */
final class SchedulerParser {
  private static final Pattern SCOPE_NAME = Pattern.compile("\"name\":\"([^\"]*)\"");

  private final Json json;

  /** The simple fields of the event and of the objects in it, whose names are distinct. */
  private final Map<String, String> fields = new HashMap<>();

  private Map<String, String> properties = Map.of();
  private List<Integer> stageIds = List.of();
  private List<Map<String, String>> rdds = List.of();
  private Map<String, String> lastStage = Map.of();

  /** Reads the rest of the event that {@code json} is in. */
  SchedulerParser(Json json) {
    this.json = json;
    readFields();
  }

  private void readFields() {
    while (json.nextField()) {
      switch (json.name()) {
        case "Stage Info", "Executor Info", "Job Result" -> {
          if (json.isObject()) {
            readFields();
          }
        }
        case "Properties", "Spark Properties" -> properties = json.texts();
        case "Stage IDs", "Parent IDs" -> stageIds = json.list(Json::smallNumber);
        case "RDD Info" -> rdds = json.list(Json::texts);
        case "Stage Infos" -> {
          for (Map<String, String> stage : json.list(Json::texts)) {
            if (number(stage, "Stage ID") > number(lastStage, "Stage ID")) {
              lastStage = stage;
            }
          }
        }
        default -> json.putText(fields);
      }
    }
  }

  Event version(boolean opensLog) {
    return new Event.Version(text("Spark Version"), opensLog);
  }

  Event environment() {
    return new Event.Environment(properties);
  }

  Event applicationStart() {
    return new Event.ApplicationStart(
        text("App ID"), fields.get("App Attempt ID"), text("App Name"), number("Timestamp"));
  }

  Event applicationEnd() {
    return new Event.ApplicationEnd(number("Timestamp"));
  }

  Event executorAdded() {
    return new Event.ExecutorAdded(text("Executor ID"), (int) number("Total Cores"));
  }

  Event executorRemoved() {
    return new Event.ExecutorRemoved(text("Executor ID"), number("Timestamp"));
  }

  Event jobStart() {
    String name = lastStage.getOrDefault("Stage Name", "");
    Query.Start job =
        new Query.Start(
            false,
            number("Job ID"),
            number("Submission Time"),
            properties.getOrDefault("spark.job.description", name),
            CallSites.of(name, lastStage.getOrDefault("Details", "")),
            Map.of());
    return new Event.JobStart(
        job,
        number(properties, "spark.sql.execution.id"),
        properties.containsKey("sql.streaming.queryId"),
        stageIds);
  }

  Event jobEnd() {
    return new Event.JobEnd(
        number("Job ID"), number("Completion Time"), !text("Result").equals("JobSucceeded"));
  }

  Event stageSubmitted() {
    List<Map<String, String>> inOrder = new ArrayList<>(rdds);
    inOrder.sort(Comparator.comparingLong(rdd -> number(rdd, "RDD ID")));
    List<String> scopes = new ArrayList<>();
    String shuffledBy = "";
    for (Map<String, String> rdd : inOrder) {
      Matcher scope = SCOPE_NAME.matcher(rdd.getOrDefault("Scope", ""));
      if (scope.find()) {
        scopes.add(scope.group(1).strip());
        String kind = rdd.getOrDefault("Name", "");
        if (kind.equals("ShuffledRDD") || kind.equals("CoGroupedRDD")) {
          shuffledBy = scopes.getLast();
        }
      }
    }
    Stage.Submission info =
        new Stage.Submission(
            CallSites.of(text("Stage Name"), ""),
            (int) number("Number of Tasks"),
            stageIds,
            scopes,
            shuffledBy);
    return new Event.StageSubmitted((int) number("Stage ID"), number("Submission Time"), info);
  }

  Event stageCompleted() {
    return new Event.StageCompleted((int) number("Stage ID"));
  }

  private String text(String name) {
    return fields.getOrDefault(name, "");
  }

  private long number(String name) {
    return number(fields, name);
  }

  private static long number(Map<String, String> fields, String name) {
    String text = fields.get(name);
    try {
      return text == null ? Event.NO_ID : Long.parseLong(text);
    } catch (NumberFormatException _) {
      return Event.NO_ID;
    }
  }
}
