package dev.unskew.plan;

import dev.unskew.core.Decision;
import dev.unskew.core.Settings;
import dev.unskew.exec.LaneNode;
import dev.unskew.lane.Requests;
import dev.unskew.load.Region;
import dev.unskew.plan.Needs.Audience;
import dev.unskew.sample.KeySampleExec;
import dev.unskew.spark.Plans;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * Plans one query stage, just before it runs: gives each of its skewed regions a lane, and samples
 * the keys that it writes for the stage after it.
 */
public final class StagePlanner {
  private final Execution execution;
  private final Settings settings;
  private final BiConsumer<Decision, Decision> publisher;

  /** {@code publisher} takes each decision in full, and as logs may show it. */
  public StagePlanner(
      SparkSession session, Settings settings, BiConsumer<Decision, Decision> publisher) {
    this.execution = new Execution(session);
    this.settings = settings;
    this.publisher = publisher;
  }

  public SparkPlan plan(SparkPlan stage) {
    if (Plans.nodes(stage).anyMatch(LaneNode.class::isInstance)) {
      return stage; // The extension is listed twice.
    }
    if (!(stage instanceof Exchange exchange)) {
      return withLanes(stage, Audience.CALLER);
    }
    SparkPlan rows = withLanes(exchange.child(), Audience.NOBODY);
    if (exchange instanceof ShuffleExchangeExec
        && exchange.outputPartitioning() instanceof HashPartitioning hash
        && hash.numPartitions() > 1
        && execution.runsStockEngine()) {
      rows = KeySampleExec.over(rows, hash, settings.force());
    }
    return Plans.withChildren(exchange, rows);
  }

  private SparkPlan withLanes(SparkPlan plan, Audience audience) {
    return Plans.nodes(plan).anyMatch(ShuffleQueryStageExec.class::isInstance)
        ? rewrite(
            plan,
            Needs.of(audience, audience == Audience.CALLER && execution.writesToTable()),
            Requests.on(plan))
        : plan;
  }

  private SparkPlan rewrite(SparkPlan plan, Needs needs, Requests requests) {
    if (Region.covers(plan)) {
      return Skew.in(plan, execution.cluster(), settings.force())
          .map(skew ->
              new RegionPlanner(skew, needs, requests, execution, settings, publisher).plan())
          .orElse(plan);
    } else if (plan instanceof AQEShuffleReadExec) {
      return plan; // It reads by map task, which no key can skew.
    }
    List<SparkPlan> children = Plans.children(plan);
    SparkPlan[] rewritten = new SparkPlan[children.size()];
    Arrays.setAll(
        rewritten, i -> rewrite(children.get(i), needs.beneath(plan, i, requests), requests));
    return Plans.withChildren(plan, rewritten);
  }
}
