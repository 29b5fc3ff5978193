package dev.unskew.cli.logs;

import static dev.unskew.cli.logs.Unskew.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.unskew.eventlog.EventLogs;
import dev.unskew.eventlog.diagnosis.Spread;
import dev.unskew.eventlog.model.Application;
import dev.unskew.eventlog.model.Attempt;
import dev.unskew.eventlog.model.Stage;
import dev.unskew.eventlog.model.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Logs that other projects published, from Spark 1.2 on. They are not part of this repository. */
class PublicLogsTest {
  private static final Path LOGS = Unskew.ROOT.resolve("../shared/eventlogs").normalize();

  @BeforeEach
  void needsTheLogs() {
    assumeTrue(Files.isDirectory(LOGS), "the public logs are not at " + LOGS);
  }

  @TestFactory
  Stream<DynamicTest> agreeWithTheirCountsAndVerdicts() throws IOException {
    return Files.readAllLines(LOGS.resolve("EXPECTED.tsv")).stream()
        .filter(line -> !line.startsWith("#"))
        .skip(1)
        .map(line -> List.of(line.split("\t", -1)))
        .map(row -> dynamicTest(row.getFirst(), () -> check(row)));
  }

  private static void check(List<String> row) {
    JsonNode found = Unskew.application(LOGS.resolve(row.getFirst()));
    assertThat(Stream.of("id", "sparkVersion", "stageAttempts", "taskEnds", "successfulTasks"))
        .map(field -> found.get(field).isNull() ? "-" : found.get(field).asString())
        .isEqualTo(row.subList(1, 6));
    JsonNode findings = found.get("findings");
    if (row.get(6).equals("none")) {
      assertThat(findings).isEmpty();
      return;
    }
    assertThat(texts(findings, "kind"))
        .containsExactly(row.get(6).replaceAll("(-not-skew)?:.*", ""));
    assertThat(
            Stream.of(
                "/stage",
                "/evidence/rowsRead/max",
                "/evidence/rowsRead/median",
                "/evidence/timeMillis/max",
                "/evidence/timeMillis/median"))
        .map(pointer -> findings.get(0).at(pointer).asString())
        .isEqualTo(row.subList(7, 12));
  }

  @ParameterizedTest
  @CsvSource({"stage_task_summary_w_shuffle_write, 0", "stage_task_summary_w_shuffle_read, 1"})
  void quartilesEqualTheHistoryServers(String name, int stage) {
    JsonNode summary = answer(name);
    List<Task> tasks = read("local-1430917381534").findStage(stage).results();
    assertQuartiles(tasks, Task::runMillis, summary.get("executorRunTime"));
    assertQuartiles(tasks, Task::inputBytes, summary.at("/inputMetrics/bytesRead"));
    assertQuartiles(tasks, Task::inputRows, summary.at("/inputMetrics/recordsRead"));
    assertQuartiles(tasks, Task::shuffleBytes, summary.at("/shuffleReadMetrics/readBytes"));
    assertQuartiles(tasks, Task::shuffleRows, summary.at("/shuffleReadMetrics/readRecords"));
    assertQuartiles(tasks, Task::diskSpillBytes, summary.get("diskBytesSpilled"));
  }

  @ParameterizedTest
  @CsvSource({
    "stage_list_json, local-1422981780767",
    "complete_stage_list_json, local-1422981780767",
    "failed_stage_list_json, local-1422981780767",
    "stage_list_with_peak_metrics, app-20200706201101-0003",
    "excludeOnFailure_for_stage, app-20180109111548-0000"
  })
  void stagesEqualTheHistoryServers(String name, String log) {
    JsonNode answer = answer(name);
    Application application = read(log);
    for (JsonNode expected : answer.isArray() ? answer : List.of(answer)) {
      Stage stage = application.findStage(expected.get("stageId").asInt());
      Attempt attempt = stage.attempts().iterator().next();
      List<Task> all =
          Stream.concat(
                  attempt.successes().stream(),
                  attempt.failures().stream().map(failure -> failure.task()))
              .toList();
      assertThat(stage.partitions()).isEqualTo(expected.get("numTasks").asInt());
      assertThat(attempt.successes()).hasSize(expected.get("numCompleteTasks").asInt());
      assertThat(attempt.failures()).hasSize(expected.get("numFailedTasks").asInt());
      assertThat(Spread.sum(all, Task::runMillis))
          .isEqualTo(expected.get("executorRunTime").asLong());
      assertThat(Spread.sum(all, Task::inputBytes)).isEqualTo(expected.get("inputBytes").asLong());
      assertThat(Spread.sum(all, Task::writtenBytes))
          .isEqualTo(expected.get("shuffleWriteBytes").asLong());
    }
  }

  /** The server was asked for the 5th, 25th, 50th, 75th and 95th percentiles. */
  private static void assertQuartiles(
      List<Task> tasks, ToLongFunction<Task> metric, JsonNode expected) {
    Spread spread = Spread.of(tasks, metric);
    assertThat(List.of(spread.p25(), spread.median(), spread.p75()))
        .isEqualTo(expected.valueStream().skip(1).limit(3).map(JsonNode::asLong).toList());
  }

  private static JsonNode answer(String name) {
    return Unskew.JSON.readTree(
        LOGS.resolve("apache-spark/expectations/" + name + "_expectation.json"));
  }

  private static Application read(String log) {
    List<String> path = List.of(LOGS.resolve("apache-spark/" + log).toString());
    return EventLogs.read(path, null, Function.identity()).applications().getFirst();
  }
}
