package dev.unskew.decisions;

import static dev.unskew.testing.Differential.query;
import static dev.unskew.testing.Shop.JOINED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.UnskewExtension;
import dev.unskew.testing.Logs;
import dev.unskew.testing.Run;
import dev.unskew.testing.Shop;
import dev.unskew.testing.TestSpark;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkConf;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** Unskew beside whatever else an application loads. */
class LoadingTest {
  private static final String UNSKEW = UnskewExtension.class.getName();
  private static final String JOIN = "SELECT * FROM " + JOINED;

  @AfterEach
  void restoreSettings() {
    TestSpark.stop();
  }

  private static void start(String setting, String value) {
    TestSpark.restart(Map.of(setting, value));
    Shop.create(Shop.ORDERS);
  }

  @Test
  void saysThatItIsActive() {
    List<String> log = Logs.during(() -> start("spark.sql.extensions", UNSKEW));
    assertThat(log).singleElement().asString().startsWith("Unskew is active");
  }

  @Test
  void loadedTwiceItActsOnce() {
    start("spark.sql.extensions", UNSKEW + "," + UNSKEW);
    Run run = query(JOIN).assertLane("split-join");
    assertThat(run.decisions()).hasSize(1);
    assertThat(run.planText()).containsOnlyOnce("HotLane");
  }

  @Test
  void anotherExtensionsRuleCanWalkAndCopyALane() {
    start("spark.sql.extensions", UNSKEW + "," + Copier.class.getName());
    query(JOIN + " FULL JOIN accounts USING (customer_id)").assertLane();
    query("SELECT rank() OVER (ORDER BY ts), median(ts) OVER () FROM orders").assertLane();
    assertThat(Copier.lanesSeen).hasPositiveValue();
  }

  @Test
  void untestedShuffleManagerIsDeclined() {
    start("spark.shuffle.manager", OtherShuffleManager.class.getName());
    query(JOIN).assertDeclined("unsupported-engine");
  }

  /** Copies each lane's plan node by node, as a rule that changes its leaves would. */
  public static final class Copier extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
    static final AtomicInteger lanesSeen = new AtomicInteger();

    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
      extensions.injectColumnar(session ->
          new ColumnarRule() {
            @Override
            public Rule<SparkPlan> postColumnarTransitions() {
              return new CopyLanes();
            }
          });
      return BoxedUnit.UNIT;
    }
  }

  private static final class CopyLanes extends Rule<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
      if (!plan.treeString().contains("HotLane")) {
        return plan;
      }
      Copier.lanesSeen.incrementAndGet();
      return (SparkPlan) plan.clone();
    }
  }

  /** Stands for a remote shuffle service. */
  public static final class OtherShuffleManager extends SortShuffleManager {
    public OtherShuffleManager(SparkConf conf) {
      super(conf);
    }
  }
}
