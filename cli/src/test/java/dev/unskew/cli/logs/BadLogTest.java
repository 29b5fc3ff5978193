package dev.unskew.cli.logs;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is no log, or past a limit, gets one line that names it and the cause. */
class BadLogTest {
  private static final String LOG = FakeLog.skewed("app-1", 20).text();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                           | empty
          26/01/05 09:00:01 INFO SparkContext: Running | a driver's or an executor's own log
          <!doctype html><title>Spark Jobs</title>     | an HTML or XML page
          [{"stageId": 3, "status": "COMPLETE"}]       | JSON, but not one Spark event a line
          {"Event": "click", "user": 7}                | JSON, but not one Spark event a line
          PAR1                                         | a Parquet file
          user_id,clicks                               | plain text
          """)
  void saysWhatAFileSeemsToBe(String content, String kind) throws IOException {
    Path file = Files.writeString(folder.resolve("input"), content);
    assertThat(refusal(file)).contains(file.toString(), kind, "spark.eventLog.enabled=true");
  }

  @Test
  void namesAWrongEncoding() throws IOException {
    assertThat(refusal(Files.writeString(folder.resolve("log"), LOG, UTF_16))).contains("UTF-16");
  }

  @Test
  void refusesWhatItCannotReach() throws IOException {
    assertThat(refusal(folder.resolve("absent"))).contains("absent: no such file or folder");
    assertThat(refusal(folder)).contains("holds no Spark event log", "spark.eventLog.dir");
    assertThat(refusal("s3://bucket/logs/app-1")).contains("pipe it to 'unskew diagnose -'");
    assertThat(refusal(Files.writeString(folder.resolve("cut.zip"), "PK\3\4")))
        .contains("cut.zip: cannot be read");
  }

  @Test
  void neverRepeatsTheSecretsOfAnAddress() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", exchange -> exchange.sendResponseHeaders(403, -1));
    server.start();
    try {
      String host = "127.0.0.1:" + server.getAddress().getPort();
      assertThat(refusal("http://ann:hunter2@" + host + "/log?X-Amz-Signature=abc123"))
          .contains(host + "/log", "403")
          .doesNotContain("hunter2", "abc123");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void neverOverwritesALog() throws IOException {
    Path log = Files.writeString(folder.resolve("log"), LOG);
    for (Path input : List.of(log, folder)) {
      assertThat(Unskew.run("diagnose", input, "-o", log).refusal()).contains("is an input");
      assertThat(Unskew.run("compare", input, input, "-o", log).refusal()).contains("is an input");
    }
    assertThat(log).hasContent(LOG);
  }

  @Test
  void limitsNesting() throws IOException {
    String deep = "{\"Event\":\"x\",\"a\":" + "[".repeat(100_000);
    assertThat(refusal(Files.writeString(folder.resolve("log"), LOG + deep)))
        .contains("nested over 2000 levels");
  }

  @Test
  void readsAPlanAtTheNestingLimit() throws IOException {
    String node =
        "{\"nodeName\":\"Project\",\"metrics\":[{\"name\":\"m\",\"accumulatorId\":1}],\"children\":[";
    String start =
        "{\"Event\":\"org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart\",\"executionId\":0,\"sparkPlanInfo\":"
            + node.repeat(990)
            + "]}".repeat(990)
            + "}\n";
    String log =
        LOG.replace(
                "{\"Event\":\"SparkListenerJobStart\"",
                start + "{\"Event\":\"SparkListenerJobStart\"")
            .replace("spark.job.description\":\"load", "spark.sql.execution.id\":\"0")
            .replace("\"Host\":", "\"Accumulables\":[{\"ID\":1,\"Update\":\"1\"}],\"Host\":");
    assertThat(Unskew.finding(Files.writeString(folder.resolve("log"), log)).get("plan"))
        .isNotEmpty();
  }

  @Test
  void limitsLineLength() throws IOException {
    assertThat(refusal(followedBy("x".repeat(1 << 20), 300))).contains("has a line over 256.0 MiB");
  }

  @Test
  void limitsUnpackedSize() throws IOException {
    assertThat(refusal(followedBy(" ".repeat((1 << 20) - 1) + "\n", 1100)))
        .contains("the limit is 500 times its size");
  }

  @Test
  void limitsDamage() throws IOException {
    assertThat(refusal(followedBy("noise\n".repeat(20_000), 1)))
        .contains("over 10000 lines are no Spark events");
  }

  /** Vendors and versions change types and drop fields; none of that may crash a diagnosis. */
  @Test
  void survivesAnyValueInAnyField() throws IOException {
    String log = Logs.text(RealSpark.V4.storedLog("death"));
    List<MatchResult> values =
        Pattern.compile("(?<=\":)(-?\\d+|\"[^\"\\\\]*\")(?=[,}])").matcher(log).results().toList();
    List<String> oddities =
        List.of("null", "-1", "0", "9223372036854775807", "1e99", "\"\"", "\"(([\"", "[]", "{}");
    Random random = new Random(5);
    for (int round = 0; round < 60; round++) {
      List<String> pieces = new ArrayList<>();
      int from = 0;
      for (MatchResult value : values) {
        if (random.nextInt(40) == 0 && value.start() > 100) {
          pieces.add(log.substring(from, value.start()));
          pieces.add(oddities.get(random.nextInt(oddities.size())));
          from = value.end();
        }
      }
      Path file =
          Files.writeString(folder.resolve("log"), String.join("", pieces) + log.substring(from));
      for (Unskew run : List.of(Unskew.run("diagnose", file), Unskew.run("compare", file, file))) {
        assertThat(run.status()).as("round %d: %s", round, run.err()).isZero();
      }
    }
  }

  private Path followedBy(String text, int times) throws IOException {
    Path file = folder.resolve("log.zstd");
    byte[] frame = Zstd.compress(text.getBytes(UTF_8));
    try (OutputStream out = Files.newOutputStream(file)) {
      out.write(Zstd.compress(LOG.getBytes(UTF_8)));
      for (int i = 0; i < times; i++) {
        out.write(frame);
      }
    }
    return file;
  }

  private static String refusal(Object log) {
    return Unskew.run("diagnose", log).refusal();
  }
}
