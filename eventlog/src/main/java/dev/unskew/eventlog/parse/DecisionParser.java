package dev.unskew.eventlog.parse;

import dev.unskew.core.Decision;
import dev.unskew.core.Decision.HotKey;
import dev.unskew.core.Decision.Outcome;
import dev.unskew.eventlog.model.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the event that Unskew's extension logs for each stage with a hot partition. */
final class DecisionParser {
  private static final int FORMAT_VERSION = 1;

  private DecisionParser() {}

  static Event parse(Json json) {
    long version = 0;
    Event event = new Event.Damaged();
    while (json.nextField()) {
      switch (json.name()) {
        case "formatVersion" -> version = json.number();
        case "decision" -> event = decision(json);
        default -> json.skip();
      }
    }
    return version == FORMAT_VERSION ? event : new Event.Ignored();
  }

  private static Event decision(Json json) {
    Map<String, String> fields = new HashMap<>();
    List<String> keyColumns = List.of();
    List<String> rules = List.of();
    List<Map<String, String>> hotKeys = List.of();
    for (boolean open = json.isObject(); open && json.nextField(); ) {
      switch (json.name()) {
        case "keyColumns" -> keyColumns = json.list(Json::text);
        case "rules" -> rules = json.list(Json::text);
        case "hotKeys" -> hotKeys = json.list(Json::texts);
        default -> json.putText(fields);
      }
    }
    try {
      return new Event.Decided(
          new Decision(
              Long.parseLong(fields.getOrDefault("executionId", "-1")),
              Outcome.valueOf(fields.getOrDefault("outcome", "")),
              fields.getOrDefault("operator", ""),
              keyColumns,
              rules,
              fields.get("reason"),
              fields.getOrDefault("detail", ""),
              (int) number(fields, "partitions"),
              (int) number(fields, "hotPartitions"),
              (int) number(fields, "slices"),
              number(fields, "hotShare"),
              (long) number(fields, "predictedSavingMillis"),
              hotKeys.stream().map(DecisionParser::hotKey).toList()));
    } catch (IllegalArgumentException _) {
      return new Event.Damaged();
    }
  }

  private static HotKey hotKey(Map<String, String> fields) {
    return new HotKey(fields.get("value"), fields.get("placeholder"), number(fields, "share"));
  }

  private static double number(Map<String, String> fields, String name) {
    double number = Double.parseDouble(fields.getOrDefault(name, "0"));
    return Double.isFinite(number) ? number : 0;
  }
}
