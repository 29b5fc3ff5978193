package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.model.Application;
import dev.unskew.eventlog.model.Stage;
import dev.unskew.eventlog.model.Task;
import dev.unskew.eventlog.plan.Fragment;
import dev.unskew.eventlog.plan.Join;
import dev.unskew.eventlog.plan.PlanNode;
import dev.unskew.eventlog.plan.Role;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stage with its part of the plan, its inputs and its settings.
 *
 * @param fragment null for RDD code
 */
record StageContext(
    Application application,
    Stage stage,
    @Nullable Fragment fragment,
    List<Shuffle> shuffles,
    AqeSettings aqe) {

  static StageContext of(Application application, Stage stage) {
    Fragment fragment = fragmentOf(stage);
    List<Shuffle> shuffles =
        fragment == null
            ? List.of()
            : fragment.nodes(Role.SHUFFLE).stream()
                .map(exchange -> new Shuffle(exchange, fragment, stage))
                .toList();
    AqeSettings aqe = new AqeSettings(application.settingsOf(stage.query()));
    return new StageContext(application, stage, fragment, shuffles, aqe);
  }

  /** AQE can drop a finished stage from the plan, so older versions are asked in turn. */
  private static @Nullable Fragment fragmentOf(Stage stage) {
    Fragment best = null;
    long bestEvidence = 0;
    for (PlanNode plan : stage.query().plans().reversed()) {
      for (Fragment fragment : Fragment.allOf(plan)) {
        long evidence = fragment.evidenceFor(stage.sqlMetricIds(), stage.info().scopes());
        if (evidence > bestEvidence) {
          best = fragment;
          bestEvidence = evidence;
        }
      }
      if (best != null) {
        break;
      }
    }
    return best;
  }

  List<PlanNode> nodes(Role role) {
    return fragment == null ? List.of() : fragment.nodes(role);
  }

  /** The operators that can put out more rows than they take in, the last to run first. */
  List<PlanNode> multipliers() {
    return fragment == null
        ? List.of()
        : fragment.nodes().stream()
            .filter(node -> node.role().isJoin() || node.role() == Role.GENERATE)
            .toList();
  }

  /** The joins that test each pair of rows, and so can work hard for little output. */
  List<PlanNode> pairTesters() {
    return multipliers().stream()
        .filter(node -> node.role().isJoin() && Join.of(node).hasCondition())
        .toList();
  }

  /** Whether Unskew, and not Spark, chose this stage's tasks. */
  boolean isInLane() {
    return !nodes(Role.LANE).isEmpty()
        || shuffles.stream().anyMatch(shuffle -> shuffle.exchange().name().startsWith("Lane"));
  }

  boolean isAdaptive() {
    return fragment != null
        && fragment.plan().subtree().stream()
            .anyMatch(node -> node.name().equals("AdaptiveSparkPlan"));
  }

  boolean readsShuffle() {
    return !shuffles.isEmpty() || !stage.info().parents().isEmpty();
  }

  /** The kind of skew that lopsided shuffle reads make. */
  Kind shuffleSkew() {
    return shuffles.isEmpty() || isInLane() || shuffles.stream().anyMatch(Shuffle::isReadByKey)
        ? Kind.KEY_SKEW
        : Kind.INPUT_SKEW;
  }

  boolean isCoalesced() {
    return shuffles.stream().anyMatch(Shuffle::isCoalesced);
  }

  /** Whether a task this large can only be one partition that coalescing could not balance. */
  boolean outgrewCoalescing(long shuffleBytes) {
    long total = shuffles.stream().mapToLong(Shuffle::totalBytes).sum();
    long others = shuffles.stream().mapToLong(shuffle -> shuffle.othersBytes(0)).sum();
    return isCoalesced()
        && shuffleBytes > aqe.largestCoalescedTask(total, stage.slots())
        && shuffleBytes > Typical.LOPSIDED * others;
  }

  /** The tasks that wrote what this stage reads, once for each time that it reads them. */
  List<Task> mapTasks() {
    if (!shuffles.isEmpty()) {
      return shuffles.stream().flatMap(shuffle -> shuffle.mapTasks().stream()).toList();
    }
    return stage.info().parents().stream()
        .map(application::findStage)
        .filter(Objects::nonNull)
        .flatMap(parent -> parent.results().stream())
        .toList();
  }
}
