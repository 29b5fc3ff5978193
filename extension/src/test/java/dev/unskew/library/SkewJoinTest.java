package dev.unskew.library;

import static dev.unskew.testing.TestSpark.session;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unskew.testing.Differential;
import dev.unskew.testing.Run;
import dev.unskew.testing.TestSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SkewJoinTest {
  enum Fix {
    SALTED(join -> join.salts(3).salted(), "explode"),
    EVERYWHERE(join -> join.salts(3).saltedEverywhere(), "explode"),
    SPLIT(SkewJoin::split, "Union"),
    BROADCAST(SkewJoin::broadcast, "BroadcastHashJoin");

    @SuppressWarnings("ImmutableEnumChecker")
    final Function<SkewJoin, Dataset<Row>> apply;

    final String operator;

    Fix(Function<SkewJoin, Dataset<Row>> apply, String operator) {
      this.apply = apply;
      this.operator = operator;
    }
  }

  // Keys 1 and 2 are named hot. 1 repeats on both sides, 2 is only on the left, and 9 only on the
  // right, though named too. Both sides have NULLs, and keys of their own.
  private static Dataset<Row> left() {
    return session()
        .range(0, 40, 1, 3)
        .selectExpr(
            "id AS a",
            "int(CASE WHEN id < 15 THEN 1 WHEN id < 22 THEN 2 WHEN id > 29 THEN id - 27 END) AS k",
            "map(id, 1) AS unhashable")
        .where("k IS NULL OR k <> 9");
  }

  private static Dataset<Row> right() {
    return session()
        .sql("VALUES (1L, 'x'), (1L, 'y'), (3L, 'z'), (9L, 'p'), (50L, 'q'), (NULL, 'n') t(K, b)");
  }

  @ParameterizedTest
  @CsvSource({
    "inner, left, SALTED",
    "left, left, SPLIT",
    "left, right, SALTED",
    "right, right, EVERYWHERE",
    "full, left, SPLIT",
    "full, right, BROADCAST",
    "semi, left, SALTED",
    "anti, left, SPLIT",
    "anti, right, SALTED"
  })
  void givesTheRowsOfThePlainJoin(String type, String hotSide, Fix fix) {
    Run run =
        assertSame(
            () -> left().join(right(), "k", type),
            () ->
                fix.apply.apply(
                    Unskew.join(left(), right())
                        .on("k")
                        .type(type)
                        .hotSide(hotSide)
                        .hotKeys(1, 2, 9)));

    boolean deduplicates = hotSide.equals("right") && type.matches("semi|anti");
    assertThat(run.planText()).contains(deduplicates ? "HashAggregate" : fix.operator);
  }

  static Stream<Arguments> everyCase() {
    return Stream.of("inner", "left", "right", "full", "semi", "anti")
        .flatMap(type ->
            Stream.of("left", "right")
                .flatMap(
                    side -> Stream.of(Fix.values()).map(fix -> Arguments.of(type, side, fix))));
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("everyCase")
  void givesThemForEveryTypeSideAndFix(String type, String hotSide, Fix fix) {
    givesTheRowsOfThePlainJoin(type, hotSide, fix);
  }

  @Test
  void keepsTheNullRowsThatNotInWouldDrop() {
    Dataset<Row> joined = Unskew.join(left(), right()).on("k").type("left").hotKeys(1).split();

    assertThat(joined.where("k IS NULL").count()).isEqualTo(8);
  }

  @Test
  void emitsAnUnmatchedRowOfTheRepeatedSideOnce() {
    SkewJoin join = Unskew.join(left(), right()).on("k").type("full").salts(5);

    assertThat(join.saltedEverywhere().where("b = 'q'").count()).isEqualTo(1);
  }

  @Test
  void saltsARowAlikeWhicheverTaskReadsIt() {
    List<Function<Dataset<Row>, Dataset<Row>>> layouts =
        List.of(rows -> rows, rows -> rows.repartition(2).sortWithinPartitions(expr("-a")));
    List<List<Row>> salts =
        layouts.stream()
            .map(layout ->
                layout
                    .apply(left())
                    .select(expr("a"), Columns.salt(List.of(expr("a")), 4))
                    .collectAsList())
            .toList();
    Dataset<Row> joined = Unskew.join(left(), right()).on("k").hotKeys(1).salts(4).salted();

    assertThat(salts.get(0)).containsExactlyInAnyOrderElementsOf(salts.get(1));
    assertThat(salts.get(0).stream().map(row -> row.getInt(1))).containsOnly(0, 1, 2, 3);
    assertThat(joined.queryExecution().optimizedPlan().deterministic()).isTrue();
  }

  @Test
  void findsTheHotKeysAndSaltsItself() {
    Run run =
        assertSame(
            () -> left().join(right(), "k"), () -> Unskew.join(left(), right()).on("k").salted());

    // 15 of 39 rows, over 4 partitions.
    assertThat(run.planText()).contains("= 1), false)", "42), 2)");
  }

  @Test
  void broadcastsASmallSideWholeAndSplitsALargeOne() {
    Dataset<Row> large = session().range(0, 40).selectExpr("id AS k", "repeat('x', 500000) AS b");

    assertThat(planOf(Unskew.join(left(), right()).on("k").split()))
        .contains("BroadcastHashJoin")
        .doesNotContain("Union");
    assertThat(planOf(Unskew.join(left(), large).on("k").split())).contains("Union");
  }

  @Test
  void joinsATableToItselfOnSeveralKeysThatDifferInName() {
    Dataset<Row> table = left().selectExpr("a", "k", "a % 2 AS `odd.even`");

    assertSame(
        () -> table.as("l").join(table.as("r"), expr("l.k = r.k AND l.`odd.even` = r.a"), "full"),
        () ->
            Unskew.join(table, table)
                .matching("k", "k")
                .matching("`odd.even`", "a")
                .type("full_outer")
                .hotKeys(List.of(1, 0), null)
                .split());
  }

  @Test
  void leavesTheSidesColumnsWithinReach() {
    Dataset<Row> events = left();
    Dataset<Row> users = right();
    Dataset<Row> joined = Unskew.join(events, users).matching("k", "k").hotKeys(1).split();

    assertThat(joined.select(events.col("k"), users.col("k")).distinct().count()).isEqualTo(2);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "IF(id % 2 = 0, 0D, -0D) * IF(id > 15, double('NaN'), 1)",
        "CAST(id DIV 15 AS DECIMAL(9, 2))",
        "date_add(DATE '2020-01-01', int(id DIV 15))",
        "timestamp_micros(id DIV 15)",
        "binary(string(id DIV 15))",
        "id < 15"
      })
  void findsAndSaltsKeysOfAnyPlainType(String key) {
    Dataset<Row> table = session().range(0, 20, 1, 2).selectExpr("id", key + " AS k");

    Run run =
        assertSame(
            () -> table.join(table, "k", "left"),
            () -> Unskew.join(table, table).on("k").type("left").salted());

    assertThat(run.planText()).containsPattern("explode\\(CASE WHEN");
  }

  @Tag("slow")
  @Test
  void matchesPaddedKeysAsSparkDoes(@TempDir Path folder) {
    session()
        .sql(
            "CREATE TABLE padded (c3 CHAR(3), c5 CHAR(5), s STRING) USING parquet LOCATION '%s'"
                .formatted(folder));
    try {
      session().sql("INSERT INTO padded VALUES ('a', 'a', 'a  '), ('b', 'b', 'b')");
      Dataset<Row> table = session().table("padded");
      for (String other : List.of("c5", "s")) {
        assertSame(
            () -> table.as("l").join(table.as("r"), expr("l.c3 = r." + other)),
            () -> Unskew.join(table, table).matching("c3", other).hotKeys("a").split());
      }
    } finally {
      session().sql("DROP TABLE padded");
    }
  }

  @Test
  void matchesAHotKeyInEverySpellingOfItsCollation() {
    assumeTrue(TestSpark.isAtLeast(4, 0));
    Dataset<Row> table =
        session().sql("SELECT collate(col1, 'utf8_lcase') AS k, col1 FROM VALUES 'a', 'A', 'b'");
    SkewJoin join = Unskew.join(table, table).on("k");

    assertSame(() -> table.join(table, "k"), () -> join.hotKeys("a").salts(2).salted());
    assertThatIllegalArgumentException().isThrownBy(join::salted).withMessageContaining("lower(");
  }

  @Test
  void refusesWhatItCannotDoRight() {
    SkewJoin join = Unskew.join(left(), right());

    assertThatIllegalArgumentException()
        .isThrownBy(() -> join.matching("k", "b").split())
        .withMessageContaining("k is of type int, but b is of type string");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> join.type("cross"))
        .withMessageContaining("use inner");
    assertThatIllegalArgumentException().isThrownBy(join::split).withMessageContaining("no key");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> join.on("k").hotKeys(List.of(1, 2)).split())
        .withMessageContaining("a hot key has 2");
  }

  private static String planOf(Dataset<Row> query) {
    return query.queryExecution().executedPlan().treeString();
  }

  static Run assertSame(Supplier<Dataset<Row>> plain, Supplier<Dataset<Row>> fixed) {
    return Differential.query("the library's call", spark -> fixed.get())
        .against(spark -> plain.get())
        .with("spark.unskew.enabled", false)
        .assertNoLane();
  }
}
