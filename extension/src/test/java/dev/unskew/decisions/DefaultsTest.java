package dev.unskew.decisions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.core.Decision;
import dev.unskew.testing.Differential;
import dev.unskew.testing.Run;
import dev.unskew.testing.TestSpark;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When Unskew acts of its own accord, on an application that plans for 64 slots. */
class DefaultsTest {
  private static final String INCIDENT =
      "SELECT k, sum(v + u.v2) AS result FROM %s LEFT JOIN users u USING (k) GROUP BY k";
  private static final String WINDOW =
      "SELECT k, rank() OVER (PARTITION BY k ORDER BY v) AS result FROM %s WHERE v %% 3 = 0";
  private static final String MEDIAN =
      "SELECT k, median(v) AS result FROM %s WHERE v %% 3 = 0 GROUP BY k";
  private static final String SELF_JOIN =
      "SELECT a.k, a.v + b.v AS result FROM %1$s a JOIN %1$s b ON a.k = b.k AND a.v - b.v = 50";

  @BeforeAll
  static void createTables() {
    TestSpark.restart(
        Map.of("spark.default.parallelism", "64", "spark.sql.shuffle.partitions", "64"));
    table("skewed", 1_500_000, "IF(id % 10 < 8, NULL, id % 20000)");
    table("even", 400_000, "id % 20000");
    TestSpark.view("users", "SELECT id AS k, id % 7 AS v2 FROM range(0, 20000, 1, 2)");
  }

  @AfterAll
  static void restoreSettings() {
    TestSpark.stop();
  }

  private static void table(String name, int rows, String key) {
    TestSpark.view(
        name,
        "SELECT %s AS k, pmod(xxhash64(id), 100000000) AS v FROM range(0, %d, 1, 8)"
            .formatted(key, rows));
  }

  /** Digests the rows, since there are too many to collect. */
  private static Differential digestOf(String query, String table) {
    return Differential.query(
            "SELECT count(*), sum(hash(k, result)) FROM (" + query.formatted(table) + ")")
        .unforced();
  }

  @Test
  void theIncidentIsSplit() {
    Decision decision =
        digestOf(INCIDENT, "skewed").assertLane("split-join", "aggregate").decisions().get(0);
    assertThat(decision.hotPartitions()).isEqualTo(1);
    assertThat(decision.hotKeys().get(0).placeholder()).isEqualTo("NULL");
    assertThat(decision.predictedSavingMillis()).isPositive();
  }

  @Test
  void withoutAqesOwnSplitting() {
    digestOf(INCIDENT, "skewed").with("spark.sql.adaptive.skewJoin.enabled", false).assertLane();
  }

  @Test
  void aboveTwoThousandPartitionsWhereSparkAveragesSizes() {
    Run run = digestOf(INCIDENT, "skewed").with("spark.sql.shuffle.partitions", 2001).assertLane();
    assertThat(run.decisions().get(0).hotPartitions()).isEqualTo(1);
  }

  @Test
  void hotWindowIsSplit() {
    digestOf(WINDOW, "skewed").assertLane("window");
  }

  @Test
  void hotMedianIsSplit() {
    digestOf(MEDIAN, "skewed").assertLane("heavy-aggregate");
  }

  @Test
  void explosionInAPartitionOfOrdinarySize() {
    table("devices", 1_000_000, "IF(pmod(hash(id), 125) = 0, -1, id)");
    digestOf(SELF_JOIN, "devices").assertLane("grid-join");
  }

  @Test
  void explosionThatAqeCoalescedIntoOneTask() {
    table("people", 12_000, "IF(id % 3 = 0, -1, id)");
    digestOf(SELF_JOIN, "people").assertLane("grid-join");
  }

  @ParameterizedTest
  @ValueSource(strings = {INCIDENT, WINDOW, MEDIAN})
  void withoutSkewThePlanIsSparksAndNothingIsReported(String query) {
    assertThat(digestOf(query, "even").assertSamePlan().decisions()).isEmpty();
  }

  @Test
  void skewTooSmallToPayForALaneKeepsSparksPlan() {
    table("tiny", 2000, "IF(id % 10 < 8, NULL, id)");
    digestOf(INCIDENT, "tiny").assertSamePlan();
  }

  @Test
  void plainSumOfAHotKeyKeepsSparksPlan() {
    digestOf("SELECT k, sum(v) AS result FROM %s GROUP BY k", "skewed").assertSamePlan();
  }
}
