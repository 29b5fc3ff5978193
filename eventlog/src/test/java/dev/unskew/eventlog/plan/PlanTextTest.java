package dev.unskew.eventlog.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hashpartitioning(user_id#1L, 200), ENSURE_REQUIREMENTS, [plan_id=4]         | user_id     | 200 | PLANNER
          hashpartitioning(a#1, cast(b#2 as bigint), 8), true, [id=#4]                | a,b         | 8   | PLANNER
          hashpartitioning(coalesce(k#1, 0), isnull(k#1), 8), ENSURE_REQUIREMENTS, [] | k           | 8   | PLANNER
          hashpartitioning(order date#1, sum(x)#2, 8), REPARTITION_BY_COL, []         | order date,sum(x) | 8 | USER
          hashpartitioning(顧客#1, 8), REPARTITION_WITH_NUM, []                        | 顧客         | 8   | USER_WITH_COUNT
          rangepartitioning(t#1 DESC NULLS LAST, 8), ENSURE_REQUIREMENTS, []          | t           | 8   | PLANNER
          hashpartitioning(k#1, 8), REBALANCE_PARTITIONS_BY_COL, []                   | k           | 8   | REBALANCE
          RoundRobinPartitioning(3), REPARTITION_BY_NUM, []                           | ''          | 3   | USER_WITH_COUNT
          SinglePartition, ENSURE_REQUIREMENTS, []                                    | ''          | 1   | PLANNER
          """)
  void readsAnExchange(String text, String columns, int partitions, Partitioning.Origin origin) {
    Partitioning partitioning = Partitioning.of(node("Exchange", text));
    assertThat(String.join(",", PlanText.columns(partitioning.keys()))).isEqualTo(columns);
    assertThat(partitioning.partitions()).isEqualTo(partitions);
    assertThat(partitioning.origin()).isEqualTo(origin);
  }

  /** The advice keeps a query's rows only if this table is right. */
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # type,                  splits,     broadcasts, drops unmatched rows
          Inner,                   left right, left right, left right
          LeftOuter,               left,       right,      right
          RightOuter,              right,      left,       left
          FullOuter,               '',         '',         ''
          LeftSemi,                left,       right,      left right
          LeftAnti,                left,       right,      right
          ExistenceJoin(exists#9), '',         right,      right
          SomethingNew,            '',         '',         ''
          """)
  void knowsWhatEachJoinTypeAllows(String type, String splits, String broadcasts, String drops) {
    Join join = Join.of(node("SortMergeJoin", "[a#1], [b#2], " + type));
    assertThat(sides(join::canSplit)).isEqualTo(splits);
    assertThat(sides(join::canBroadcast)).isEqualTo(broadcasts);
    assertThat(sides(join::dropsUnmatched)).isEqualTo(drops);
  }

  @Test
  void tellsAConditionFromFlagsAndNullSafeKeysFromPlainOnes() {
    assertThat(
            Join.of(node("BroadcastHashJoin", "[a#1], [b#2], Inner, BuildRight, false"))
                .hasCondition())
        .isFalse();
    Join join =
        Join.of(
            node(
                "SortMergeJoin",
                "[coalesce(a#1, 0), isnull(a#1)], [coalesce(b#2, 0), isnull(b#2)], Inner, (x#3 < y#4)"));
    assertThat(join.hasCondition()).isTrue();
    assertThat(join.matchesNulls()).isTrue();
  }

  @Test
  void tracesARenamedKeyToItsScan() {
    PlanNode scan =
        new PlanNode(
            "Scan parquet",
            "FileScan parquet [uid#1L,page#2]",
            "InMemoryFileIndex(1 paths)[s3a://logs/events]",
            List.of(),
            Map.of());
    PlanNode exchange =
        node("Exchange", "", node("Project", "[uid#1L AS user#3L, lower(page#2) AS p#4]", scan));
    assertThat(Lineage.of(exchange, List.of("cast(user#3L as string)")))
        .contains(new Lineage("s3a://logs/events", List.of("uid")));
    assertThat(Lineage.of(exchange, List.of("p#4"))).isEmpty();
  }

  private static String sides(Predicate<Side> test) {
    return String.join(" ", Arrays.stream(Side.values()).filter(test).map(Side::toString).toList());
  }

  private static PlanNode node(String name, String details, PlanNode... children) {
    return new PlanNode(name, name + " " + details, "", List.of(children), Map.of());
  }
}
