package dev.unskew.library;

import static dev.unskew.testing.TestSpark.session;
import static java.util.Arrays.asList;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.spark_partition_id;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.unskew.core.keys.JoinForecast;
import dev.unskew.core.keys.JoinKey;
import dev.unskew.core.keys.KeyCount;
import dev.unskew.core.keys.KeyProfile;
import dev.unskew.core.keys.Side;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class KeysTest {
  /** 200,000 rows: 40% NULL, 10% of key -1, and the rest distinct. */
  private static Dataset<Row> skewed() {
    return session()
        .range(0, 200_000, 1, 3)
        .selectExpr("CASE WHEN id % 10 = 4 THEN -1 WHEN id % 10 > 4 THEN id END AS k");
  }

  @Test
  void listsByCountThenKeyAndKeepsTheKindsOfNothingApart() {
    Dataset<Row> table = session().sql("VALUES 'b', 'null', '', NULL, 'b', 'a'");

    KeyProfile profile = Unskew.keys(table, "col1").top(4).profile();

    assertThat(profile.keys())
        .extracting(key -> key.value().get(0), KeyCount::count, KeyCount::isExact)
        .containsExactly(
            tuple("b", 2L, true), tuple(null, 1L, true), tuple("", 1L, true), tuple("a", 1L, true));
    assertThat(profile.distinctKeys()).isEqualTo(5);
    assertThat(profile.distinctKeysExact()).isTrue();
    assertThat(profile.unlistedAtMost()).isEqualTo(1);
  }

  @Test
  void tellsApartKeysThatSparkHashesAlike() {
    Dataset<Row> table = session().sql("VALUES (1, NULL), (NULL, 1), (10, 1), (9, 1) t(a, b)");

    assertThat(Unskew.keys(table, "a", "b").profile().keys())
        .extracting(KeyCount::value)
        .containsExactly(asList(null, 1), asList(1, null), List.of(9, 1), List.of(10, 1));
    assertThat(Unskew.keys(table, "array(a, b)").profile().distinctKeys()).isEqualTo(4);
  }

  @Test
  void boundsWhatItCannotCountAndRecountsOnRequest() {
    Keys keys = Unskew.keys(skewed(), "k");

    KeyProfile sketched = keys.profile();
    KeyProfile sampled = keys.sample(0.05).profile();

    for (KeyProfile profile : List.of(sketched, sampled)) {
      assertThat(profile.keys()).hasSize(2).noneMatch(KeyCount::isExact);
      assertThat(80_000L)
          .isBetween(profile.keys().get(0).atLeast(), profile.keys().get(0).atMost());
      assertThat(20_000L)
          .isBetween(profile.keys().get(1).atLeast(), profile.keys().get(1).atMost());
      assertThat(profile.distinctKeysExact()).isFalse();
    }
    assertThat(sketched.rows()).isEqualTo(200_000);
    assertThat(sketched.distinctKeys()).isCloseTo(100_002, withinPercentage(2));
    KeyProfile exact = keys.sample(0.05).exact().profile();
    assertThat(exact.rows()).isEqualTo(200_000);
    assertThat(exact.keys())
        .extracting(KeyCount::atLeast, KeyCount::atMost, KeyCount::share)
        .containsExactly(tuple(80_000L, 80_000L, 0.4), tuple(20_000L, 20_000L, 0.1));
  }

  @Test
  void predictsThePartitionsThatSparkMakes() {
    Dataset<Row> table = session().range(500).selectExpr("string(id * id % 31) AS k");
    List<Long> sizes =
        table
            .repartition(7, col("k"))
            .groupBy(spark_partition_id())
            .count()
            .collectAsList()
            .stream()
            .map(row -> row.getLong(1))
            .sorted()
            .toList();

    KeyProfile profile = Unskew.keys(table, "k").partitions(7).profile();

    assertThat(profile.balance().largestRows()).isEqualTo(sizes.get(sizes.size() - 1));
    assertThat(profile.balance().medianRows()).isEqualTo(sizes.get(sizes.size() - 4));
  }

  @Test
  void listsARareKeyWithWideRows() {
    Dataset<Row> table =
        session().range(1000).selectExpr("least(id, 2) k", "repeat('x', IF(id = 0, 24000, 0)) s");

    assertThat(Unskew.keys(table, "k").top(1).withBytes().profile().keys())
        .extracting(key -> key.value().get(0), KeyCount::byteShare)
        .containsExactly(tuple(2L, 998 * 24 / 48_000.0), tuple(0L, 24_024 / 48_000.0));
  }

  @Test
  void profilesAnEmptyTable() {
    KeyProfile profile = Unskew.keys(session().range(0), "id").exact().profile();

    assertThat(profile.rows()).isZero();
    assertThat(profile.keys()).isEmpty();
  }

  @Test
  void forecastsTheRowsThatEachKeyYields() {
    Dataset<Row> other = session().range(30).selectExpr("int(IF(id < 20, -1, nullif(id, 29))) j");

    JoinForecast forecast = Unskew.join(skewed(), other).matching("k", "j").type("left").forecast();

    assertThat(forecast.keys().subList(0, 3))
        .extracting(
            key -> key.value().get(0),
            JoinKey::leftRows,
            JoinKey::rightRows,
            JoinKey::outputRows,
            JoinKey::explodes)
        .containsExactly(
            tuple(-1L, 20_000L, 20L, 400_000L, true),
            tuple(null, 80_000L, 1L, 80_000L, false),
            tuple(25L, 1L, 1L, 1L, false));
    assertThat(forecast.leftNullRows()).isEqualTo(80_000);
    assertThat(forecast.hotSide()).isEqualTo(Side.LEFT);
    assertThat(forecast.aqe().id()).isEqualTo("exploding-join");
  }
}
