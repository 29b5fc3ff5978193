package dev.unskew.decisions;

import static dev.unskew.testing.Differential.query;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.unskew.testing.Logs;
import dev.unskew.testing.Run;
import dev.unskew.testing.TestSpark;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.scheduler.ReplayListenerBus;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.util.JsonProtocol;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One application's event log, plans and log lines: what they record, and what they withhold. */
class EventLogTest {
  private static final String SECRET = "secret@example.com";
  private static final String SHOWN = "shown@example.com";
  private static final ObjectMapper JSON = new ObjectMapper();

  private static final List<Run> runs = new ArrayList<>();
  private static List<String> logLines;
  private static String eventLog;

  @BeforeAll
  static void runApplication() throws IOException {
    Path folder = Files.createDirectories(TestSpark.scratchFolder());
    String application =
        TestSpark.restart(
                Map.of(
                    "spark.eventLog.enabled", "true",
                    "spark.eventLog.dir", folder.toString(),
                    "spark.eventLog.compress", "false",
                    "spark.eventLog.rolling.enabled", "false",
                    "spark.sql.ui.explainMode", "formatted"))
            .sparkContext()
            .applicationId();
    try {
      logLines = Logs.during(EventLogTest::runQueries);
    } finally {
      TestSpark.stop();
    }
    eventLog = Files.readString(folder.resolve(application));
  }

  private static void runQueries() {
    String join =
        "SELECT * FROM visits LEFT JOIN (SELECT email, max(id) AS latest FROM visits GROUP BY email) USING (email)";
    createVisits(SECRET);
    runs.add(query(join).assertLane());
    runs.add(
        query("SELECT rank() OVER (PARTITION BY email ORDER BY email, id) FROM visits")
            .assertLane());
    runs.add(query("SELECT median(id) FROM visits GROUP BY email").assertLane());
    runs.add(query(join).with("spark.unskew.dryRun", true).assertNoLane());
    createVisits(null);
    runs.add(query(join).assertLane());
    createVisits(SHOWN);
    runs.add(query(join).with("spark.unskew.showKeys", true).assertLane());
  }

  private static void createVisits(String hotKey) {
    TestSpark.table(
        "visits",
        "id INT, email STRING",
        IntStream.range(0, 200)
            .mapToObj(id -> RowFactory.create(id, id % 4 > 0 ? hotKey : "u" + id))
            .toList());
  }

  @Test
  void onlyTheLibraryGetsAKeysValue() {
    assertThat(runs.get(0).decisions().get(0).hotKeys().get(0).value()).isEqualTo(SECRET);
    assertThat(eventLog).doesNotContain(SECRET);
    assertThat(logLines).isNotEmpty().noneMatch(line -> line.contains(SECRET));
    assertThat(runs).noneMatch(run -> (run.planText() + run.plan().toJSON()).contains(SECRET));
  }

  @Test
  void placeholdersAreNamed() throws IOException {
    assertThat(events().get(4).at("/decision/hotKeys/0/placeholder").asText()).isEqualTo("NULL");
    assertThat(logLines.get(4)).contains("NULL");
  }

  @Test
  void showKeysLogsTheValue() throws IOException {
    assertThat(events().get(5).at("/decision/hotKeys/0/value").asText()).isEqualTo(SHOWN);
    assertThat(logLines.get(5)).contains(SHOWN);
  }

  @Test
  void eachDecisionIsOneEventWithTheFieldsOfVersion1() throws IOException {
    JsonNode stored = JSON.readTree(storedEvent());
    assertThat(events()).hasSameSizeAs(runs);
    for (JsonNode event : events()) {
      assertThat(event.get("formatVersion").asInt()).isEqualTo(1);
      for (String part : List.of("", "/decision", "/decision/hotKeys/0")) {
        assertThat(fieldsOf(event.at(part))).hasSameElementsAs(fieldsOf(stored.at(part)));
      }
    }
  }

  @Test
  void historyServerWithTheJarReadsAStoredEvent() throws IOException {
    String rewritten =
        JsonProtocol.sparkEventToJsonString(JsonProtocol.sparkEventFromJson(storedEvent()));
    assertThat(JSON.readTree(rewritten)).isEqualTo(JSON.readTree(storedEvent()));
  }

  @Test
  void historyServerWithoutTheJarReadsTheLogToItsEnd() {
    List<SparkListenerApplicationEnd> ends = new ArrayList<>();
    ReplayListenerBus bus = new ReplayListenerBus();
    bus.addListener(
        new SparkListener() {
          @Override
          public void onApplicationEnd(SparkListenerApplicationEnd end) {
            ends.add(end);
          }
        });
    byte[] log = eventLog.replace("dev.unskew.", "not.installed.").getBytes(StandardCharsets.UTF_8);

    bus.replay(new ByteArrayInputStream(log), "log", false, line -> true);

    assertThat(ends).hasSize(1);
  }

  private static List<JsonNode> events() throws IOException {
    List<JsonNode> lines = JSON.readerFor(JsonNode.class).<JsonNode>readValues(eventLog).readAll();
    return lines.stream()
        .filter(line -> line.get("Event").asText().equals("dev.unskew.DecisionEvent"))
        .toList();
  }

  private static String storedEvent() throws IOException {
    try (InputStream in = EventLogTest.class.getResourceAsStream("/decision-event-v1.json")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static List<String> fieldsOf(JsonNode node) {
    List<String> names = new ArrayList<>();
    node.fieldNames().forEachRemaining(names::add);
    return names;
  }
}
