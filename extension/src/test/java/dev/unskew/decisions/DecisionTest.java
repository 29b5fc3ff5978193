package dev.unskew.decisions;

import static dev.unskew.testing.Differential.query;
import static dev.unskew.testing.Shop.JOINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.unskew.Decisions;
import dev.unskew.core.Decision;
import dev.unskew.testing.Logs;
import dev.unskew.testing.Run;
import dev.unskew.testing.Shop;
import dev.unskew.testing.TestSpark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Unskew decided shows in the library, the plan, the SQL tab and the log. */
@ExtendWith(Shop.class)
class DecisionTest {
  private static final String INCIDENT =
      "SELECT customer_id, sum(total + tier) FROM orders LEFT JOIN customers USING (customer_id) GROUP BY customer_id";

  @Test
  void namesTheOperatorTheKeysAndTheirShares() {
    Run run = query(INCIDENT).assertLane();

    assertThat(run.decisions()).hasSize(1);
    Decision decision = run.decisions().get(0);
    assertThat(decision.operator()).contains("SortMergeJoin");
    assertThat(decision.keyColumns()).containsExactly("customer_id");
    assertThat(decision.partitions()).isEqualTo(4);
    assertThat(decision.slices()).isGreaterThan(decision.hotPartitions());
    assertThat(decision.hotKeys().get(0).value()).isEqualTo("7");
    assertThat(decision.hotKeys().get(0).share()).isCloseTo(0.4, within(0.1));
  }

  @Test
  void isInThePlanAndInOneLogLine() {
    List<Run> runs = new ArrayList<>();
    List<String> log = Logs.during(() -> runs.add(query(INCIDENT).assertLane()));

    String summary = runs.get(0).decisions().get(0).withoutKeyValues().summary();
    assertThat(runs.get(0).planText()).contains("HotLane " + summary);
    assertThat(log).containsExactly("Unskew: " + summary);
  }

  @Test
  void hasMetricsInTheSqlTab() {
    Decision decision = query(INCIDENT).assertLane().decisions().get(0);

    var store = TestSpark.session().sharedState().statusStore();
    var values = store.executionMetrics(decision.executionId());
    var slices =
        store
            .planGraph(decision.executionId())
            .allNodes()
            .find(node -> node.name().startsWith("HotLane"))
            .get()
            .metrics()
            .find(metric -> metric.name().equals("slices"))
            .get();
    assertThat(values.apply(slices.accumulatorId())).isEqualTo(String.valueOf(decision.slices()));
  }

  @Test
  void dryRunReportsTheLaneAndKeepsSparksPlan() {
    Run run = query(INCIDENT).with("spark.unskew.dryRun", true).assertSamePlan();

    assertThat(run.decisions())
        .extracting(Decision::outcome)
        .containsExactly(Decision.Outcome.DRY_RUN);
    assertThat(run.decisions().get(0).rules()).contains("split-join", "aggregate");
    assertThat(run.planText()).contains("Would split");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          split-join      | SELECT * FROM orders LEFT JOIN accounts USING (customer_id)
          preserved-join  | SELECT * FROM accounts FULL JOIN orders USING (customer_id)
          window          | SELECT rank() OVER (PARTITION BY customer_id ORDER BY ts) FROM orders
          heavy-aggregate | SELECT median(ts) FROM orders GROUP BY customer_id
          """)
  void disabledRuleIsNotUsed(String rule, String sql) {
    Run run = query(sql).with("spark.unskew.disabledRules", rule).assertLaneOrReason();
    assertThat(run.rules()).doesNotContain(rule);
  }

  @Test
  void reasonIsInThePlan() {
    Run run =
        query("SELECT rank() OVER (ORDER BY ts) FROM orders")
            .with("spark.unskew.disabledRules", "window")
            .assertDeclined("rule-disabled");
    assertThat(run.planText()).contains("rule-disabled");
  }

  @Test
  void planThatIsOnlyExplainedReportsNothing() {
    int before = Decisions.of(TestSpark.session()).size();
    Run.of(spark -> spark.sql("EXPLAIN " + INCIDENT), Map.of("spark.unskew.testing.force", "true"));
    assertThat(Decisions.of(TestSpark.session())).hasSize(before);
  }

  @Test
  void anotherSessionDoesNotSeeTheKeys() {
    query(INCIDENT).assertLane();
    assertThat(Decisions.of(TestSpark.session().newSession())).isEmpty();
  }

  @Test
  void wrongSettingIsNamedAndTheJobRunsAsStock() {
    List<String> log =
        Logs.during(() ->
            query("SELECT * FROM " + JOINED)
                .with("spark.unskew.dryRun", "maybe")
                .unforced()
                .assertSamePlan());
    assertThat(log).anySatisfy(line -> assertThat(line).contains("spark.unskew.dryRun", "maybe"));
  }
}
