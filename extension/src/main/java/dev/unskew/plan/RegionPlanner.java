package dev.unskew.plan;

import dev.unskew.core.Decision;
import dev.unskew.core.Decision.Outcome;
import dev.unskew.core.Declined;
import dev.unskew.core.Reason;
import dev.unskew.core.Settings;
import dev.unskew.exec.Announcement;
import dev.unskew.exec.SkewKeptExec;
import dev.unskew.lane.Requests;
import dev.unskew.load.Region;
import dev.unskew.load.ShuffleInput;
import dev.unskew.spark.Plans;
import java.util.function.BiConsumer;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what to do about one skewed region, and leaves that decision in the plan. */
final class RegionPlanner {
  private static final Logger LOG = LoggerFactory.getLogger(RegionPlanner.class);

  private final Skew skew;
  private final Needs needs;
  private final Requests requests;
  private final Execution execution;
  private final Settings settings;
  private final BiConsumer<Decision, Decision> publisher;
  private final Report report;

  RegionPlanner(
      Skew skew,
      Needs needs,
      Requests requests,
      Execution execution,
      Settings settings,
      BiConsumer<Decision, Decision> publisher) {
    this.skew = skew;
    this.needs = needs;
    this.requests = requests;
    this.execution = execution;
    this.settings = settings;
    this.publisher = publisher;
    this.report = new Report(skew, needs.parent(), execution.id());
  }

  SparkPlan plan() {
    if (!execution.runsStockEngine()
        || skew.inputs().stream().anyMatch(in -> in.stage().supportsColumnar())) {
      // Even a note in the plan could make that engine fall back to rows.
      Declined declined =
          new Declined(
              Reason.UNSUPPORTED_ENGINE, "Lanes need Spark's own engine and sort shuffle.");
      announce(report.declined(declined)).publish();
      return skew.root();
    }
    try {
      return split();
    } catch (Declined declined) {
      return keep(report.declined(declined));
    } catch (RuntimeException | AssertionError e) {
      if (settings.force()) {
        throw e;
      }
      // Only the class, since a message may quote the user's data.
      String detail = "Planning the lane threw %s.".formatted(e.getClass().getName());
      LOG.warn("Unskew kept Spark's plan. {}", detail);
      LOG.debug("The failure was", e);
      return keep(report.declined(new Declined(Reason.PLANNING_FAILED, detail)));
    }
  }

  private SparkPlan split() {
    if (needs.veto() != null) {
      throw needs.veto();
    }
    Lanes lanes = new Lanes(skew, needs, wholeKeys(), requests, settings, execution.conf());
    double saving = lanes.savingMillis();
    if (!skew.balance().pays(saving)) {
      throw new Declined(
          Reason.TOO_SMALL, "A lane would end the stage no sooner than Spark's own tasks do.");
    }
    Decision decision =
        report.split(
            settings.dryRun() ? Outcome.DRY_RUN : Outcome.SPLIT,
            lanes.rules(),
            lanes.slices(),
            saving);
    return settings.dryRun() ? keep(decision) : lanes.plan(announce(decision));
  }

  /** Why each partition must end up in the task that Spark gave it, if it must. */
  private @Nullable Declined wholeKeys() {
    if (needs.wholeKeys() != null || needs.audience() == Needs.Audience.NOBODY) {
      return needs.wholeKeys();
    }
    boolean isRepartitioned = skew.inputs().stream().anyMatch(ShuffleInput::isUsers);
    if (!isRepartitioned) {
      return Region.operators(skew.root()).anyMatch(requests::partitioningAt)
          ? Needs.promisedPartitioning()
          : null;
    }
    // Spark promises nothing of a repartition beneath a join, but people's code trusts it anyway.
    boolean isUnseen =
        needs.audience() == Needs.Audience.CALLER && execution.hidesTasksOf(skew.root());
    return isUnseen ? null : Needs.promisedPartitioning();
  }

  private SparkPlan keep(Decision decision) {
    return noted(skew.root(), report.hotInput().read(), announce(decision));
  }

  private static SparkPlan noted(SparkPlan plan, SparkPlan read, Announcement announcement) {
    return Plans.isSame(plan, read)
        ? new SkewKeptExec(read, announcement)
        : Plans.withChildren(
            plan,
            Plans.children(plan).stream()
                .map(child -> noted(child, read, announcement))
                .toArray(SparkPlan[]::new));
  }

  private Announcement announce(Decision decision) {
    Decision shown = settings.showKeys() ? decision : decision.withoutKeyValues();
    return new Announcement(shown, () -> publisher.accept(decision, shown));
  }
}
