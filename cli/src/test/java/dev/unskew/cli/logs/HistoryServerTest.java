package dev.unskew.cli.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Reads from a real History Server, which runs on loopback and without Unskew's jar. */
@Tag("slow")
class HistoryServerTest {
  @TempDir static Path folder;
  private static Process server;
  private static String address;
  private static JsonNode local;
  private static String id;

  @BeforeAll
  static void start() throws Exception {
    Path logs = Files.createDirectory(folder.resolve("logs"));
    local = Unskew.application(RealSpark.V4.storedLog("causes"));
    id = local.get("id").asString();
    for (String name : List.of("causes", "lanes")) {
      Files.copy(RealSpark.V4.storedLog(name), logs.resolve(name + ".zstd"));
    }
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    address = "http://127.0.0.1:" + port;
    server =
        RealSpark.V4.start(
            folder,
            false,
            List.of(
                "-Dspark.history.ui.port=" + port,
                "-Dspark.port.maxRetries=0",
                "-Dspark.history.fs.logDirectory=" + logs,
                "org.apache.spark.deploy.history.HistoryServer"));
    for (int tries = 0; !listsBothLogs(); tries++) {
      assertThat(server.isAlive() && tries < 600).as(() -> RealSpark.lastOutput(folder)).isTrue();
      Thread.sleep(200);
    }
  }

  @AfterAll
  static void stop() throws InterruptedException {
    if (server != null) {
      RealSpark.stop(server);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/history/ID/jobs/",
        "/history/ID/stages/stage/?id=3&attempt=0",
        "/api/v1/applications/ID",
        "/api/v1/applications/ID/logs"
      })
  void readsAnApplicationFromAnyOfItsPages(String page) {
    assertThat(Unskew.application(address + page.replace("ID", id)).get("findings"))
        .isEqualTo(local.get("findings"));
  }

  @Test
  void takesTheApplicationFromTheOption() {
    assertThat(Unskew.application(address, "--app", id).get("taskEnds"))
        .isEqualTo(local.get("taskEnds"));
    assertThat(Unskew.run("diagnose", address).refusal()).contains("add --app ID");
    assertThat(Unskew.run("diagnose", address, "--app", "other").refusal())
        .contains("404", "no such application");
  }

  @Test
  void evidenceEqualsTheServersOwnSummary() throws IOException {
    for (JsonNode finding : local.get("findings")) {
      JsonNode summary =
          ask(
              "/"
                  + id
                  + "/stages/"
                  + finding.get("stage")
                  + "/0/taskSummary?quantiles=0,0.25,0.5,0.75,1");
      JsonNode evidence = finding.get("evidence");
      assertThat(numbers(evidence.get("timeMillis")))
          .isEqualTo(numbers(summary.get("executorRunTime")));
      assertThat(numbers(evidence.get("diskSpillBytes")))
          .isEqualTo(numbers(summary.get("diskBytesSpilled")));
      if (finding.get("kind").asString().equals("key-skew")) {
        assertThat(numbers(evidence.get("rowsRead")))
            .isEqualTo(numbers(summary.at("/shuffleReadMetrics/readRecords")));
        assertThat(numbers(evidence.get("bytesRead")))
            .isEqualTo(numbers(summary.at("/shuffleReadMetrics/readBytes")));
      }
    }
  }

  @Test
  void theServerOpensALogWithUnskewsEvents() throws IOException {
    JsonNode lanes = Unskew.application(RealSpark.V4.storedLog("lanes"));
    assertThat(lanes.get("decisions")).isNotEmpty();
    String application = "/" + lanes.get("id").asString();
    assertThat(ask(application + "/stages?status=complete"))
        .hasSize(lanes.get("stageAttempts").asInt());
    assertThat(ask(application + "/sql?length=1000").toString()).contains("HotLane");
  }

  private static List<Long> numbers(JsonNode values) {
    return values.valueStream().map(JsonNode::asLong).toList();
  }

  private static boolean listsBothLogs() {
    try {
      return ask("").size() == 2;
    } catch (IOException notYetListening) {
      return false;
    }
  }

  private static JsonNode ask(String path) throws IOException {
    try (InputStream in =
        URI.create(address + "/api/v1/applications" + path).toURL().openStream()) {
      return Unskew.JSON.readTree(in);
    }
  }
}
