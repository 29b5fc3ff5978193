package dev.unskew;

import dev.unskew.core.BadInputException;
import dev.unskew.core.Settings;
import dev.unskew.lane.Requests;
import dev.unskew.plan.StagePlanner;
import java.util.function.BiFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where Unskew joins Spark's planning. */
final class Hooks {
  private static final Logger LOG = LoggerFactory.getLogger(Hooks.class);

  /** Set by a {@link LinkageError}, after which nothing that Unskew assumes can be trusted. */
  private static volatile boolean broken;

  private Hooks() {}

  static void inject(SparkSessionExtensions extensions) {
    extensions.injectQueryPostPlannerStrategyRule(session ->
        new Guarded(
            session,
            (plan, settings) -> {
              Requests.record(plan);
              return plan;
            }));
    // Of the hooks that AQE calls for each stage, only this one shows the exchange that ends it.
    extensions.injectColumnar(session ->
        new ColumnarRule() {
          @Override
          public Rule<SparkPlan> preColumnarTransitions() {
            return new Guarded(session, (plan, settings) -> planStage(session, settings, plan));
          }
        });
  }

  private static SparkPlan planStage(SparkSession session, Settings settings, SparkPlan stage) {
    return new StagePlanner(
            session, settings, (decision, shown) -> Decisions.publish(session, decision, shown))
        .plan(stage);
  }

  /** Runs a step if the settings ask for it, and never lets it fail the user's job. */
  private static final class Guarded extends Rule<SparkPlan> {
    private final SparkSession session;
    private final BiFunction<SparkPlan, Settings, SparkPlan> step;

    Guarded(SparkSession session, BiFunction<SparkPlan, Settings, SparkPlan> step) {
      this.session = session;
      this.step = step;
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
      SQLConf conf = session.sessionState().conf();
      Settings settings;
      try {
        settings = Settings.read(conf::getConfString);
      } catch (BadInputException e) {
        LOG.warn("Unskew is off for this query: {}", e.getMessage());
        return plan;
      }
      if (broken || !settings.enabled() || !conf.adaptiveExecutionEnabled()) {
        return plan;
      }
      try {
        return step.apply(plan, settings);
      } catch (LinkageError e) {
        broken = true;
        LOG.warn("Unskew is off: this Spark's internals differ ({})", e.toString());
        return plan;
      } catch (RuntimeException | AssertionError | StackOverflowError e) {
        if (settings.force()) {
          throw e;
        }
        // Only the class, since a message may quote the user's data.
        LOG.warn("Unskew kept Spark's plan, since planning threw {}", e.getClass().getName());
        return plan;
      }
    }
  }
}
