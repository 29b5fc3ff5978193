package dev.unskew.runner.measure;

import static dev.unskew.runner.TestSpark.SESSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.unskew.core.Measurement;
import org.junit.jupiter.api.Test;

class MeterTest {
  @Test
  void recordsEveryTaskOfTheWorkAndNoOthers() {
    SESSION.range(10).count();

    Measurement run =
        Meter.measure(SESSION, () -> SESSION.range(0, 1000, 1, 3).repartition(5).collectAsList());

    assertThat(run.stages()).extracting(stage -> stage.tasks().size()).containsExactly(3, 5);
    assertThat(run.heaviestShuffleStage().orElseThrow().readRows()).isEqualTo(1000);
    assertThat(run.clusterMillis(1)).isCloseTo(run.cpuMillis(), within(1e-6));
    assertThat(run.clusterMillis(5))
        .isEqualTo(run.stages().stream().mapToDouble(Measurement.Stage::longestCpuMillis).sum());
  }

  @Test
  void peakMemoryIncludesAHashJoinsTable() {
    String join =
        "SELECT /*+ SHUFFLE_HASH(b) */ * FROM range(0, 9, 1, 2) a JOIN range(0, 100000, 1, 2) b ON a.id + 1 = b.id + 1";

    Measurement run = Meter.measure(SESSION, () -> SESSION.sql(join).collectAsList());

    assertThat(run.heaviestShuffleStage().orElseThrow().tasks())
        .allMatch(task -> task.peakMemoryBytes() >= 1 << 20);
  }
}
