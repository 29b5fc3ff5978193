package dev.unskew.eventlog.parse;

import dev.unskew.eventlog.model.Event;
import dev.unskew.eventlog.model.Query;
import dev.unskew.eventlog.model.SqlMetrics;
import dev.unskew.eventlog.plan.PlanNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads one of the events of a SQL execution. */
final class SqlParser {
  private final Json json;
  private long id;
  private long time;
  private String description = "";
  private String stack = "";
  private Map<String, String> settings = Map.of();
  private @Nullable PlanNode plan;
  private @Nullable Boolean failed;
  private SqlMetrics updates = SqlMetrics.NONE;

  /** Reads the rest of the event that {@code json} is in. */
  SqlParser(Json json) {
    this.json = json;
    while (json.nextField()) {
      switch (json.name()) {
        case "executionId" -> id = json.number();
        case "time" -> time = json.number();
        case "description" -> description = json.text();
        case "details" -> stack = json.text();
        case "modifiedConfigs" -> settings = json.texts();
        case "sparkPlanInfo" -> plan = node();
        case "errorMessage" -> {
          String message = json.textOrNull();
          failed = message == null ? null : !message.isEmpty();
        }
        case "accumUpdates" -> updates = updates();
        default -> json.skip();
      }
    }
  }

  Event start() {
    String callSite = CallSites.of(description, stack);
    return new Event.SqlStart(
        new Query.Start(true, id, time, description, callSite, settings), plan);
  }

  Event plan() {
    return plan == null ? new Event.Ignored() : new Event.SqlPlan(id, plan);
  }

  Event driverMetrics() {
    return new Event.SqlDriverMetrics(id, updates);
  }

  Event end() {
    return new Event.SqlEnd(id, time, failed);
  }

  private SqlMetrics updates() {
    LongStream.Builder pairs = LongStream.builder();
    for (boolean open = json.isArray(); open && json.nextElement(); ) {
      List<Long> pair = json.list(Json::number);
      if (pair.size() == 2) {
        pairs.add(pair.getFirst()).add(pair.getLast());
      }
    }
    return new SqlMetrics(pairs.build().toArray());
  }

  private PlanNode node() {
    String name = "";
    String text = "";
    String location = "";
    List<PlanNode> children = new ArrayList<>();
    Map<String, Long> metrics = new HashMap<>();
    for (boolean open = json.isObject(); open && json.nextField(); ) {
      switch (json.name()) {
        case "nodeName" -> name = json.text().strip();
        case "simpleString" -> text = json.text().strip();
        case "metadata" -> location = json.texts().getOrDefault("Location", "");
        case "children" -> {
          for (boolean list = json.isArray(); list && json.nextElement(); ) {
            children.add(node());
          }
        }
        case "metrics" -> {
          for (boolean list = json.isArray(); list && json.nextElement(); ) {
            metric(metrics);
          }
        }
        default -> json.skip();
      }
    }
    return new PlanNode(name, text, location, List.copyOf(children), Map.copyOf(metrics));
  }

  private void metric(Map<String, Long> metrics) {
    String name = "";
    long accumulatorId = Event.NO_ID;
    for (boolean open = json.isObject(); open && json.nextField(); ) {
      switch (json.name()) {
        case "name" -> name = json.recurringText();
        case "accumulatorId" -> accumulatorId = json.number();
        default -> json.skip();
      }
    }
    // Spark 2 appends " total (min, med, max)".
    int suffix = name.indexOf(" total (");
    metrics.put(suffix < 0 ? name : name.substring(0, suffix), accumulatorId);
  }
}
