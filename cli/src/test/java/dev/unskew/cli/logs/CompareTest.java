package dev.unskew.cli.logs;

import static dev.unskew.cli.logs.Unskew.texts;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class CompareTest {
  @TempDir Path folder;

  /** A run is its typical task's seconds and its hot task's, or a death. */
  @ParameterizedTest
  @CsvSource({
    "1/100, 7/7,   fixed,         0",
    "1/100, 2/30,  improved,      0",
    "1/100, 1/105, still-skewed,  0",
    "1/100, 1/200, slower,        1",
    "1/20,  40/40, cost-moved,    1",
    "5/5,   5/50,  new-skew,      1",
    "5/5,   5/5,   unchanged,     0",
    "9/9,   5/5,   faster,        0",
    "died,  50/50, fixed,         0",
    "died,  1/100, improved,      0",
    "died,  died,  still-failing, 0",
    "5/5,   died,  broke,         1"
  })
  void judgesAQuery(String before, String after, String verdict, int status) throws IOException {
    Path first = run(before).writeTo(folder.resolve("before"));
    Path second = run(after).writeTo(folder.resolve("after"));
    assertThat(texts(Unskew.compare(first, second).get("queries"), "verdict"))
        .containsExactly(verdict);
    assertThat(Unskew.run("compare", first, second, "--fail-on-regression", "10%").status())
        .isEqualTo(status);
    assertThat(Unskew.run("compare", first, second, "--format", "html").status()).isZero();
  }

  @Test
  void showsWhoseHotShareGrew() throws IOException {
    Path good = FakeLog.skewed("app-1", 1).writeTo(folder.resolve("good"));
    Path bad = FakeLog.skewed("app-2", 60).writeTo(folder.resolve("bad"));
    assertThat(Unskew.run("compare", good, bad).out().replaceAll("\\s+", " "))
        .contains("share grew from 6.3% to 80%");
  }

  @Test
  void matchesQueriesAcrossDatesAndOrder() throws IOException {
    FakeLog before = jobs("clicks 2026-01-05", "orders 2026-01-05", "dropped");
    FakeLog after = jobs("added", "orders 2026-02-11", "clicks 2026-02-11");
    JsonNode comparison =
        Unskew.compare(before.writeTo(folder.resolve("a")), after.writeTo(folder.resolve("b")));
    assertThat(comparison.get("queries"))
        .extracting(pair -> pair.at("/before/query/jobId") + ">" + pair.at("/after/query/jobId"))
        .containsExactlyInAnyOrder("0>2", "1>1");
    assertThat(comparison.at("/onlyBefore/0/query/description").asString()).isEqualTo("dropped");
    assertThat(comparison.at("/onlyAfter/0/query/description").asString()).isEqualTo("added");
  }

  @Test
  void aCostMovedIntoANewQueryFailsTheGate() throws IOException {
    Path before = jobs("join").writeTo(folder.resolve("a"));
    Path after = jobs("find hot keys", "join").writeTo(folder.resolve("b"));
    Unskew run = Unskew.run("compare", before, after, "--fail-on-regression", "50%");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("the queries together went from 1.0 s to 2.0 s");
  }

  @Test
  void refusesWhatIsAmbiguous() throws IOException {
    Path logs = Files.createDirectory(folder.resolve("logs"));
    Path one = FakeLog.skewed("app-1", 1).writeTo(logs.resolve("one"));
    FakeLog.skewed("app-2", 1).writeTo(logs.resolve("two"));
    assertThat(Unskew.run("compare", logs, one).refusal()).contains("holds 2 applications");
    assertThat(Unskew.run("compare", "-", "-").refusal()).contains("only one of");
    assertThat(Unskew.run("compare", one, one, "--fail-on-regression", "0.1").err())
        .contains("no percentage");
  }

  private static FakeLog jobs(String... descriptions) {
    FakeLog log = new FakeLog();
    for (String description : descriptions) {
      log.job(description, 16, (_, _) -> {});
    }
    return log;
  }

  private static FakeLog run(String shape) {
    if (shape.equals("died")) {
      return new FakeLog()
          .startJob("load", 16)
          .tasks(0, 16, (_, task) -> task.reason = "ExecutorLostFailure")
          .failJob();
    }
    String[] seconds = shape.split("/", -1);
    return new FakeLog()
        .job("load", 16, (i, task) -> task.scale(Integer.parseInt(seconds[i == 0 ? 1 : 0])));
  }
}
