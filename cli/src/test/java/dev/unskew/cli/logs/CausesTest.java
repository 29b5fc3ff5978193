package dev.unskew.cli.logs;

import static dev.unskew.cli.logs.Unskew.texts;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tells skew from what only looks like it, on a made-up cluster of 16 slots. */
class CausesTest {
  private static final String LOST = "ExecutorLostFailure";

  @TempDir Path folder;

  @Test
  void aHealthyLogGetsOneLine() throws IOException {
    Unskew run = Unskew.run("diagnose", write(FakeLog.skewed("app-1", 1)), "--fail-on-skew", "0");
    assertThat(run.out()).isEqualTo("No skew held up nightly (app-1, Spark 3.5.1, 16 tasks).\n");
    assertThat(run.status()).isZero();
  }

  @Test
  void theCostIsWhatABalancedStageWouldSave() throws IOException {
    JsonNode finding = Unskew.finding(write(FakeLog.skewed("app-1", 145)));
    assertThat(finding.get("kind").asString()).isEqualTo("key-skew");
    assertThat(finding.get("costMillis").asLong()).isEqualTo(145_000 - 160_000 / 16);
    assertThat(finding.at("/evidence/hotTask/share").asDouble()).isEqualTo(0.9063);
  }

  @Test
  void theGateFailsOnlyAboveItsAllowance() throws IOException {
    Path log = write(FakeLog.skewed("app-1", 145));
    assertThat(Unskew.run("diagnose", log, "--fail-on-skew", "2.5m").status()).isZero();
    Unskew failed = Unskew.run("diagnose", log, "--fail-on-skew", "2m");
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.out()).contains("[key-skew]");
    assertThat(failed.err()).contains("skew cost app-1 2.3 min");
    assertThat(Unskew.run("diagnose", log, "--fail-on-skew", "5").err())
        .contains("no time such as");
  }

  @Test
  void stragglersAreNamedByWhatHeldThem() throws IOException {
    assertThat(straggler((_, task) -> task.gcMillis = 50_000)).isEqualTo("garbage-collection");
    assertThat(straggler((_, task) -> task.fetchWaitMillis = 50_000)).isEqualTo("fetch-wait");
    assertThat(straggler((_, task) -> task.cpuMillis = 900)).isEqualTo("waiting");
    assertThat(straggler((_, task) -> task.cpuMillis = 55_000)).isEqualTo("unknown");
  }

  @Test
  void aLittleMoreDataDoesNotExplainFarMoreTime() throws IOException {
    assertThat(straggler((_, task) -> task.shuffleRows *= 4)).isEqualTo("waiting");
  }

  @Test
  void aSlowHostIsNoSkewAndPassesTheGate() throws IOException {
    Path log =
        write(new FakeLog().job("load", 16, (i, task) -> task.millis *= i % 4 == 2 ? 60 : 1));
    JsonNode finding = Unskew.finding(log);
    assertThat(texts(finding.get("advice"), "id")).containsExactly("slow-host");
    assertThat(finding.get("cause").asString()).contains("not skew", "host-2");
    assertThat(Unskew.run("diagnose", log, "--fail-on-skew", "1s").status()).isZero();
  }

  @Test
  void aHeavyTaskThatEndsEarlyInALongStageCostsNothing() throws IOException {
    FakeLog log = new FakeLog().job("load", 1600, (i, task) -> task.scale(i == 0 ? 5 : 1));
    assertThat(Unskew.application(write(log)).get("findings")).isEmpty();
  }

  @Test
  void aSpeculativeTwinCountsOnce() throws IOException {
    FakeLog log =
        new FakeLog()
            .startJob("load", 16)
            .tasks(0, 16, (i, task) -> task.scale(i == 0 ? 15 : 1))
            .tasks(0, 1, (_, task) -> task.scale(15))
            .endJob();
    assertThat(Unskew.finding(write(log)).at("/evidence/hotTask/share").asDouble()).isEqualTo(0.5);
  }

  @Test
  void sizesADeadTaskFromWhatTheOthersLeftUnread() throws IOException {
    // The bystander on the same executor dies once, and succeeds on its retry.
    FakeLog log =
        afterAShuffleOf(1_150_000)
            .tasks(0, 16, (i, task) -> task.reason = i % 8 == 0 ? LOST : "Success");
    log.tasks(0, 1, (_, task) -> task.partition = 8);
    dieOn(log, "1", "2", "3").failJob();
    JsonNode finding = Unskew.finding(write(log));
    assertThat(finding.get("kind").asString()).isEqualTo("key-skew");
    assertThat(finding.at("/evidence/hotTask/partition").asInt()).isZero();
    assertThat(finding.at("/evidence/hotTask/rowsRead").asLong()).isEqualTo(1_000_000);
    assertThat(texts(finding.at("/death/executors"))).containsExactly("0", "1", "2", "3");
    Unskew run = Unskew.run("diagnose", write(log), "--fail-on-skew", "10h");
    assertThat(run.out().replaceAll("\\s+", " "))
        .contains("More partitions will not help", "More memory");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void anOrdinaryPartitionThatKeepsDyingIsNotCalledSkew() throws IOException {
    FakeLog log =
        afterAShuffleOf(160_000).tasks(0, 16, (i, task) -> task.reason = i == 0 ? LOST : "Success");
    dieOn(log, "1", "2", "3").failJob();
    assertThat(Unskew.run("diagnose", write(log)).out())
        .contains("1 query failed, with no sign of skew")
        .hasLineCount(1);
  }

  @Test
  void preemptionIsNoDeath() throws IOException {
    FakeLog log =
        afterAShuffleOf(160_000)
            .tasks(
                0,
                1,
                (_, task) -> {
                  task.reason = LOST;
                  task.causedByApp = false;
                })
            .tasks(0, 16, (i, task) -> task.scale(i == 0 ? 20 : 1))
            .endJob();
    assertThat(Unskew.finding(write(log)).get("death").isNull()).isTrue();
  }

  @Test
  void aHotTaskThatSurvivesItsRetryAddsItsLostTime() throws IOException {
    FakeLog log =
        afterAShuffleOf(1_600_000)
            .tasks(0, 16, (i, task) -> task.reason = i == 0 ? LOST : "Success");
    JsonNode finding =
        Unskew.finding(write(log.tasks(1, 1, (_, task) -> task.scale(160)).endJob()));
    assertThat(finding.at("/death/recovered").asBoolean()).isTrue();
    assertThat(finding.get("costMillis").asLong()).isEqualTo(150_000 + 1000);
  }

  @Test
  void findsTheHotTaskThatOutlastsItsLog() throws IOException {
    assertThat(texts(stillRunning(1_150_000).get("findings"), "headline"))
        .singleElement()
        .asString()
        .contains("partition 0 had not finished");
    assertThat(stillRunning(160_000).get("findings")).isEmpty();
  }

  private JsonNode stillRunning(long rows) throws IOException {
    FakeLog log = afterAShuffleOf(rows).tasks(0, 16, (i, task) -> task.ends = i > 0);
    return Unskew.application(
        Files.writeString(folder.resolve("log.inprogress"), log.unfinished()));
  }

  private static FakeLog afterAShuffleOf(long rows) {
    return new FakeLog()
        .job("map", 10, (_, task) -> task.writtenRows = rows / 10)
        .startJob("reduce", 16);
  }

  private static FakeLog dieOn(FakeLog log, String... executors) {
    for (String executor : executors) {
      log.tasks(
          0,
          1,
          (_, task) -> {
            task.reason = LOST;
            task.executor = executor;
          });
    }
    return log;
  }

  /** The advice for a stage whose last task takes a minute. */
  private String straggler(BiConsumer<Integer, FakeLog.Task> shape) throws IOException {
    FakeLog log =
        new FakeLog()
            .job(
                "load",
                16,
                (i, task) -> {
                  if (i == 15) {
                    task.millis = 60_000;
                    shape.accept(i, task);
                  }
                });
    JsonNode finding = Unskew.finding(write(log));
    assertThat(finding.get("kind").asString()).isEqualTo("straggler");
    return finding.at("/advice/0/id").asString();
  }

  private Path write(FakeLog log) throws IOException {
    return log.writeTo(folder.resolve("log"));
  }
}
