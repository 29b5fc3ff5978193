package dev.unskew.cli.logs;

import static dev.unskew.cli.logs.Script.findingOf;
import static dev.unskew.cli.logs.Unskew.texts;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Diagnoses the logs that {@link RealSparkTest} made and stored. */
class StoredLogsTest {
  private static final Path CAUSES_LOG = RealSpark.V4.storedLog("causes");
  private static final Path DEATH_LOG = RealSpark.V4.storedLog("death");

  @TempDir Path folder;

  private static final class Causes {
    static final JsonNode APPLICATION = Unskew.application(CAUSES_LOG);
  }

  @ParameterizedTest
  @EnumSource
  void findsEachCause(RealSpark spark) throws IOException {
    Script.named("causes").assertFindings(Unskew.application(spark.storedLog("causes")));
  }

  @ParameterizedTest
  @EnumSource
  void sizesTheTaskThatDied(RealSpark spark) {
    assertDeath(Unskew.finding(spark.storedLog("death")));
  }

  static void assertDeath(JsonNode finding) {
    assertThat(finding.at("/death/failures").asInt()).isEqualTo(4);
    assertThat(finding.at("/death/executors")).hasSize(4);
    assertThat(finding.at("/death/reason").asString()).contains("137");
    assertThat(finding.at("/evidence/hotTask/finished").asBoolean()).isFalse();
    assertThat(finding.at("/evidence/hotTask/share").asDouble()).isBetween(0.55, 0.85);
  }

  @ParameterizedTest
  @EnumSource
  void showsWhatUnskewDid(RealSpark spark) throws IOException {
    assertLanes(Unskew.application(spark.storedLog("lanes")));
    assertThat(Unskew.run("diagnose", spark.storedLog("lanes")).out())
        .contains("Would split", "Left alone (nondeterministic)", "Split Window", "'0'");
  }

  static void assertLanes(JsonNode application) throws IOException {
    Script.named("lanes").assertFindings(application);
    assertThat(texts(application.get("decisions"), "outcome"))
        .containsExactly("DRY_RUN", "SPLIT", "SPLIT", "DECLINED");
    assertThat(application.get("predictedSavingMillis").asLong()).isPositive();
    assertThat(findingOf(application, "off").at("/advice/0/code").asString())
        .endsWith("spark.unskew.enabled=true");
    JsonNode dryRun = findingOf(application, "dry-run");
    assertThat(dryRun.at("/advice/0/code").asString()).endsWith("spark.unskew.dryRun=false");
    assertThat(dryRun.at("/decisions/0/hotKeys/0/placeholder").asString()).isEqualTo("'0'");
    assertThat(dryRun.get("keysCommand").isNull()).isTrue();
    assertThat(findingOf(application, "declined").at("/decisions/0/reason").asString())
        .isEqualTo("nondeterministic");
  }

  @Test
  void ranksFindingsByCost() {
    List<Long> costs =
        Causes.APPLICATION
            .get("findings")
            .valueStream()
            .map(finding -> -finding.get("costMillis").asLong())
            .toList();
    assertThat(costs).isSorted();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          below-threshold      | unskew aqe-settings broadcast spread-null-keys salt placeholders
          wrong-side           | unskew split-hot-keys placeholders
          join-type            | unskew spread-null-keys split-hot-keys placeholders
          user-repartition     | unskew remove-repartition salt placeholders
          extra-shuffle-window | unskew split-window placeholders
          unsplittable-block   | unskew more-map-tasks salt placeholders
          aggregate            | unskew two-phase-aggregate placeholders
          write                | rebalance placeholders unskew-not-covered
          too-few-partitions   | more-partitions
          rdd                  | combine-first unskew-not-covered
          straggler            | waiting
          """)
  void advisesOnlyWhatIsSafeAndWorks(String scenario, String advice) {
    assertThat(texts(findingOf(Causes.APPLICATION, scenario).get("advice"), "id"))
        .containsExactly(advice.split(" ", -1));
  }

  @Test
  void tracesTheKeyToItsFiles() {
    assertThat(findingOf(Causes.APPLICATION, "from-files").get("keysCommand").asString())
        .isEqualTo("unskew keys /data/events --by user_id");
  }

  /** Real Spark loses an executor at that moment too rarely for a test. */
  @Test
  void blamesAnExecutorLostBeforeTheJoinWasPlanned() throws IOException {
    int stage = findingOf(Causes.APPLICATION, "cost-rejected").get("stage").asInt();
    StringBuilder log = new StringBuilder();
    for (String line : Logs.text(CAUSES_LOG).lines().toList()) {
      if (line.startsWith(
          "{\"Event\":\"SparkListenerStageSubmitted\",\"Stage Info\":{\"Stage ID\":"
              + stage
              + ",")) {
        long time = Unskew.JSON.readTree(line).at("/Stage Info/Submission Time").asLong() - 1;
        log.append(
            "{\"Event\":\"SparkListenerExecutorRemoved\",\"Executor ID\":\"7\",\"Timestamp\":"
                + time
                + "}\n");
      }
      log.append(line).append('\n');
    }
    JsonNode application = Unskew.application(Files.writeString(folder.resolve("log"), log));
    assertThat(texts(findingOf(application, "cost-rejected").get("aqeReasons")))
        .containsExactly("map-output-lost");
  }

  @ParameterizedTest
  @EnumSource
  void comparesRunsWhosePlansDiffer(RealSpark spark) throws IOException {
    JsonNode comparison = Unskew.compare(spark.storedLog("causes"), spark.storedLog("cures"));
    assertThat(comparison.get("onlyAfter")).isEmpty();
    assertThat(comparison.get("queries"))
        .hasSizeGreaterThan(5)
        .allSatisfy(pair -> {
          assertThat(Script.scenarioOf(pair.get("after")))
              .isEqualTo(Script.scenarioOf(pair.get("before")));
          assertThat(pair.at("/before/skew").asString()).isEqualTo("key-skew");
          assertThat(pair.at("/after/skew").isNull()).isTrue();
        });
  }

  /** The stored reports are reviewed as a diff; -Dunskew.storeLogs writes them anew. */
  @ParameterizedTest
  @CsvSource({"diagnose, text", "diagnose, json", "compare, text", "compare, json"})
  void keepsItsFormats(String command, String format) throws IOException {
    Unskew run =
        command.equals("diagnose")
            ? Unskew.run(command, DEATH_LOG, "--format", format)
            : Unskew.run(command, RealSpark.V3_5.storedLog("death"), DEATH_LOG, "--format", format);
    String report = run.out().replace(DEATH_LOG.getParent() + "/", "");
    Path stored = DEATH_LOG.resolveSibling(command + "." + format.replace("text", "txt"));
    if (Boolean.getBoolean("unskew.storeLogs")) {
      Files.writeString(stored, report);
    }
    assertThat(stored).hasContent(report);
  }
}
