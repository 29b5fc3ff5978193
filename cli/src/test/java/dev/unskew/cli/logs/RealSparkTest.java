package dev.unskew.cli.logs;

import static dev.unskew.cli.logs.Script.scenarioOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Provokes each cause and each of AQE's reasons on a real Spark, and diagnoses its log. */
@Tag("slow")
@Execution(ExecutionMode.CONCURRENT) // The scenarios mostly sleep.
class RealSparkTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void findsEachCauseAndItsAqeSettingsCureIt(RealSpark spark) throws Exception {
    Script script = Script.named("causes");
    Path log = spark.run(script, folder.resolve("causes"));
    spark.store(log, "causes");
    JsonNode application = Unskew.application(log);
    script.assertFindings(application);

    Map<String, String> cured = new LinkedHashMap<>();
    List<String> launchSettings = new ArrayList<>();
    for (JsonNode finding : application.get("findings")) {
      for (JsonNode advice : finding.get("advice")) {
        if (advice.get("id").asString().equals("aqe-settings")) {
          String name = scenarioOf(finding);
          cured.put(name, follow(advice, script.scenarios().get(name), launchSettings));
        }
      }
    }
    assertThat(cured)
        .containsKeys(
            "below-threshold",
            "below-factor",
            "aqe-off",
            "skew-join-off",
            "other-join-blocks",
            "sizes-averaged");
    Script cures = new Script(script.setUp(), cured);
    Path after = spark.run(cures, folder.resolve("cures"), launchSettings.toArray(String[]::new));
    spark.store(after, "cures");
    cures.assertFindings(Unskew.application(after));
  }

  @ParameterizedTest
  @EnumSource
  void readsUnskewsOwnDecisions(RealSpark spark) throws Exception {
    Path log =
        spark.run(
            Script.named("lanes"),
            folder.resolve("lanes"),
            "spark.sql.extensions=dev.unskew.UnskewExtension",
            "spark.default.parallelism=64");
    spark.store(log, "lanes");
    StoredLogsTest.assertLanes(Unskew.application(log));
  }

  /** The scenario with the advised settings before its last statement, and no finding expected. */
  private static String follow(JsonNode advice, String scenario, List<String> launchSettings) {
    StringBuilder statements = new StringBuilder();
    for (Map.Entry<String, JsonNode> entry : advice.get("settings").properties()) {
      String setting = entry.getKey() + "=" + entry.getValue().asString();
      if (setting.startsWith("spark.sql.")) {
        statements.append("SET ").append(setting).append(";\n");
      } else {
        launchSettings.add(setting);
      }
    }
    return scenario
        .replaceAll("-- @expect.*\n", "")
        .replaceFirst("(?m)^SELECT", statements + "SELECT");
  }

  @ParameterizedTest
  @EnumSource
  void recognisesTheHotTaskThatKillsItsExecutors(RealSpark spark) throws Exception {
    Script script = Script.named("death");
    Path log =
        spark.run(
            script,
            folder.resolve("death"),
            "spark.master=local-cluster[2,1,1024]",
            "spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1");
    spark.store(log, "death");
    script.assertFindings(Unskew.application(log));
    StoredLogsTest.assertDeath(Unskew.finding(log));
  }
}
