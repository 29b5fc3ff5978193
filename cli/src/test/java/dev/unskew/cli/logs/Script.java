package dev.unskew.cli.logs;

import static dev.unskew.cli.logs.Unskew.texts;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A file of scenarios: shared set-up, then each scenario's text by its name. */
record Script(String setUp, Map<String, String> scenarios) {
  private static final String SCENARIO = "-- @scenario ";
  private static final String EXPECT = "-- @expect ";

  static Script named(String name) throws IOException {
    String text = Files.readString(Unskew.RESOURCES.resolve("scenarios/" + name + ".sql"));
    List<String> sections = List.of(text.split("(?m)^" + SCENARIO));
    Map<String, String> scenarios = new LinkedHashMap<>();
    for (String section : sections.subList(1, sections.size())) {
      int endOfName = section.indexOf('\n');
      scenarios.put(section.substring(0, endOfName), section.substring(endOfName + 1));
    }
    return new Script(sections.getFirst(), scenarios);
  }

  String text() {
    StringBuilder text = new StringBuilder(setUp);
    scenarios.forEach((name, body) -> text.append(SCENARIO + name + "\n" + body + "\n"));
    return text.toString();
  }

  /** Checks that each scenario has the findings that it expects, and no others. */
  void assertFindings(JsonNode application) {
    List<String> expected = new ArrayList<>();
    scenarios.forEach((name, body) ->
        body.lines()
            .filter(line -> line.startsWith(EXPECT))
            .forEach(line -> expected.add(name + ": " + line.substring(EXPECT.length()))));
    List<String> found = new ArrayList<>();
    for (JsonNode finding : application.get("findings")) {
      String scenario = scenarioOf(finding);
      boolean straggler = finding.get("kind").asString().equals("straggler");
      // A busy machine makes real stragglers of its own.
      if (scenarios.containsKey(scenario) && (!straggler || scenario.equals("straggler"))) {
        found.add(scenario + ": " + summary(finding));
      }
    }
    assertThat(found).containsExactlyInAnyOrderElementsOf(expected);
  }

  /** The scenario that a finding, or one run of a query, belongs to. */
  static String scenarioOf(JsonNode finding) {
    return finding.at("/query/description").asString().lines().findFirst().orElse("");
  }

  static JsonNode findingOf(JsonNode application, String scenario) {
    return application
        .get("findings")
        .valueStream()
        .filter(finding -> scenarioOf(finding).equals(scenario))
        .findFirst()
        .orElseThrow();
  }

  private static String summary(JsonNode finding) {
    return String.join(
        " | ",
        finding.get("kind").asString(),
        finding.get("operator").asString(),
        listed(finding.get("keyColumns")),
        finding.get("side").isNull() ? "-" : finding.get("side").asString(),
        listed(finding.get("aqeReasons")));
  }

  private static String listed(JsonNode array) {
    return array.isEmpty() ? "-" : String.join(", ", texts(array));
  }
}
