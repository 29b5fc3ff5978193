package dev.unskew.library;

import static dev.unskew.library.SkewJoinTest.assertSame;
import static dev.unskew.testing.TestSpark.session;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.unskew.testing.Differential;
import dev.unskew.testing.TestSpark;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TwoPhaseTest {
  private static final String ANSI = "spark.sql.ansi.enabled";

  // Groups of 32 make many averages end in a tie. Group 0 has only NULL values.
  @ParameterizedTest
  @ValueSource(strings = {"bigint", "decimal(10,2)"})
  void keepsSparksValuesAndTypes(String type) {
    Dataset<Row> table =
        session()
            .range(0, 3200, 1, 3)
            .selectExpr(
                "nullif(id % 100, 7) AS k",
                "CAST(IF(id %% 100 = 0, NULL, xxhash64(id) %% 4000 / 4) AS %s) AS x"
                    .formatted(type));

    assertSame(
        () ->
            table
                .groupBy("k")
                .agg(
                    expr("count(*) AS n"),
                    expr("count(x) AS xs"),
                    expr("sum(x) AS total"),
                    expr("min(x) AS least"),
                    expr("max(x) AS most"),
                    expr("avg(x) AS mean")),
        () ->
            Unskew.groupBy(table, "k")
                .salts(5)
                .count("n")
                .count("x", "xs")
                .sum("x", "total")
                .min("x", "least")
                .max("x", "most")
                .avg("x", "mean")
                .aggregate());
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {"int", "float", "double", "decimal(11,7)", "decimal(12,2)", "decimal(27,10)"})
  void keepsThemForOtherNumbers(String type) {
    keepsSparksValuesAndTypes(type);
  }

  @Test
  void weighsPartsOfDifferentSizesInAnAverage() {
    Dataset<Row> table = session().sql("VALUES (1), (1), (1), (9) t(x)");

    assertThat(Unskew.groupBy(table).avg("x", "mean").aggregate().first().getDouble(0))
        .isEqualTo(3);
  }

  @Test
  void countsDistinctValuesExactly() {
    Dataset<Row> table =
        session().range(60).selectExpr("id % 2 k", "nullif(id % 9, 4) x", "id % 7 y");
    TwoPhase byKey = Unskew.groupBy(table, "k").countDistinct("x", "xs");

    assertSame(
        () -> table.groupBy("k").agg(expr("count(DISTINCT x) xs"), expr("sum(x) total")),
        () -> byKey.sum("x", "total").aggregate());
    assertSame(
        () -> table.groupBy("k").agg(expr("count(DISTINCT x) xs"), expr("count(DISTINCT y) ys")),
        () -> byKey.countDistinct("y", "ys").aggregate());
  }

  @Test
  void givesOneRowForAnEmptyTableWithNoKey() {
    Dataset<Row> empty = session().range(0).toDF();

    assertSame(
        () -> empty.agg(expr("count(*) n"), expr("avg(id) mean")),
        () -> Unskew.groupBy(empty).count("n").avg("id", "mean").aggregate());
  }

  @Test
  void doesNotOverflowInAPartWhereTheWholeFits() {
    Dataset<Row> table =
        session().range(0, 4, 1, 1).selectExpr("IF(id % 2 = 0, 1, -1) * 9223372036854775807L AS x");

    Differential.query("sum", spark -> Unskew.groupBy(table).sum("x", "total").aggregate())
        .against(spark -> table.agg(expr("sum(x) total")))
        .with(ANSI, true)
        .assertSameRows();
  }

  @Test
  void doesNotSkipAPartThatOverflowed() {
    String values = "SELECT CAST(IF(id < 2, repeat('9', 38), '1') AS DECIMAL(38)) x FROM range(3)";

    Row total =
        TestSpark.with(
            Map.of(ANSI, "false"),
            () -> Unskew.groupBy(session().sql(values)).sum("x", "total").aggregate().first());

    assertThat(total.isNullAt(0)).isTrue();
  }

  @Test
  void refusesWhatItCannotDoRight() {
    TwoPhase table = Unskew.groupBy(session().sql("SELECT 'a' s, CAST(1 AS DECIMAL(38, 18)) d"));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> table.sum("s", "total"))
        .withMessageContaining("needs a number");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> table.avg("d", "mean"))
        .withMessageContaining("would lose digits");
  }
}
