package dev.unskew.eventlog.diagnosis;

import static java.util.Comparator.comparingLong;

import dev.unskew.core.Decision;
import dev.unskew.core.Units;
import dev.unskew.eventlog.diagnosis.Finding.Death;
import dev.unskew.eventlog.diagnosis.Finding.Evidence;
import dev.unskew.eventlog.model.Application;
import dev.unskew.eventlog.model.Attempt;
import dev.unskew.eventlog.model.Failure;
import dev.unskew.eventlog.model.Query;
import dev.unskew.eventlog.model.Stage;
import dev.unskew.eventlog.model.Task;
import dev.unskew.eventlog.plan.Join;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Examines one stage, and assembles its finding. */
final class StageDoctor {
  private final StageContext context;
  private final Stage stage;
  private final HotSpot spot;
  private final Secrets secrets;

  private StageDoctor(StageContext context, HotSpot spot, Secrets secrets) {
    this.context = context;
    this.spot = spot;
    this.secrets = secrets;
    stage = context.stage();
  }

  static Optional<Finding> examine(Application application, Stage stage, Secrets secrets) {
    boolean unfinished =
        stage.query().status() != Query.Status.SUCCEEDED
            && stage.results().size() < stage.partitions();
    List<Attempt> suspects =
        stage.attempts().stream()
            .filter(attempt -> SlowTasks.couldHaveAny(attempt, stage.slots()))
            .toList();
    if (!unfinished && suspects.isEmpty()) {
      return Optional.empty();
    }
    StageContext context = StageContext.of(application, stage);
    return (unfinished ? new UnfinishedTasks(context).find() : Optional.<HotSpot>empty())
        .or(() ->
            suspects.stream()
                .flatMap(attempt -> new SlowTasks(context, attempt).find().stream())
                .max(comparingLong(HotSpot::costMillis)))
        .map(spot -> new StageDoctor(context, spot, secrets).finding());
  }

  private Finding finding() {
    Optional<Site> site = Site.of(context, spot);
    Optional<Site> keyed =
        site.filter(_ -> spot.kind() != Kind.STRAGGLER && spot.kind() != Kind.INPUT_SKEW);
    List<String> keyColumns = keyed.map(Site::keyColumns).orElse(List.of());
    Optional<Join> join = site.flatMap(Site::join);
    Map<AqeReason, String> reasons =
        site.filter(_ -> !context.isInLane())
            .map(found -> AqeReasons.of(context, spot, found))
            .orElse(Map.of());
    List<Decision> decisions = keyed.map(this::decisionsAt).orElse(List.of());
    boolean wantsKeys =
        !keyColumns.isEmpty()
            && spot.kind() != Kind.TOO_FEW_PARTITIONS
            && decisions.stream().allMatch(decision -> decision.hotKeys().isEmpty());
    Death death = death();
    return new Finding(
        stage.id(),
        spot.attempt().id(),
        spot.kind(),
        spot.costMillis() + (spot.task().finished() ? millisLostToDeaths() : 0),
        headline(death),
        secrets.hide(spot.cause()),
        QueryName.of(stage.query(), secrets),
        site.map(found -> found.operator().name())
            .or(this::rddOperation)
            .map(secrets::hide)
            .orElse(null),
        keyColumns,
        site.filter(_ -> spot.kind() == Kind.KEY_SKEW)
            .flatMap(found -> join.map(found::sideOf))
            .orElse(null),
        join.map(Join::typeInWords).orElse(null),
        reasons.keySet().stream().map(Words::id).toList(),
        List.copyOf(reasons.values()),
        evidence(),
        death,
        decisions,
        wantsKeys ? KeysCommand.of(site.orElseThrow(), secrets) : null,
        Adviser.advise(context, spot, site.orElse(null), reasons.keySet(), decisions),
        site.map(found -> PlanOutline.of(found, secrets)).orElse(List.of()));
  }

  /** A decision does not know its stage's id, which Spark assigns later. */
  private List<Decision> decisionsAt(Site site) {
    return stage.query().decisions().stream()
        .filter(decision ->
            context.isInLane()
                ? decision.outcome() == Decision.Outcome.SPLIT
                : isAbout(decision, site))
        .toList();
  }

  private static boolean isAbout(Decision decision, Site site) {
    // A lane leaves its mark on the plan, so one that ran was in another stage.
    return decision.outcome() != Decision.Outcome.SPLIT
        && ((decision.keyColumns().isEmpty() || site.keyColumns().isEmpty())
            ? decision.operator().equals(site.operator().name())
            : !Collections.disjoint(decision.keyColumns(), site.keyColumns()));
  }

  private Optional<String> rddOperation() {
    Stage.Submission info = stage.info();
    return info.shuffledBy().isEmpty()
        ? info.scopes().stream().findFirst()
        : Optional.of(info.shuffledBy());
  }

  private String headline(@Nullable Death death) {
    String prefix = "Stage " + stage.id() + ": ";
    String slowest = Units.millis(spot.task().millis());
    if (death != null && !death.recovered()) {
      return prefix
          + "partition %d died %s and never finished"
              .formatted(
                  spot.task().partition(),
                  death.failures() == 1 ? "once" : death.failures() + " times");
    }
    if (!spot.task().finished()) {
      return prefix
          + "partition %d had not finished after %s".formatted(spot.task().partition(), slowest);
    }
    if (spot.kind() == Kind.TOO_FEW_PARTITIONS || stage.partitions() == 1) {
      return prefix
          + "%s ran for %s on %s"
              .formatted(
                  Words.count(stage.partitions(), "task"),
                  slowest,
                  Words.count(stage.slots(), "slot"));
    }
    return prefix
        + (spot.hotTasks() == 1 ? "one task ran " : spot.hotTasks() + " tasks ran up to ")
        + slowest
        + "; the typical task took "
        + Units.millis(Spread.typical(stage.results(), Task::runMillis));
  }

  private Evidence evidence() {
    List<Task> tasks = spot.attempt().successes();
    return new Evidence(
        stage.slots(),
        spot.hotTasks(),
        spot.task(),
        Spread.of(tasks, Task::runMillis),
        Spread.of(tasks, Task::rowsRead),
        Spread.of(tasks, Task::bytesRead),
        Spread.of(tasks, Task::memorySpillBytes),
        Spread.of(tasks, Task::diskSpillBytes),
        TaskTimes.of(tasks));
  }

  private List<Failure> deaths() {
    return stage.failures().stream()
        .filter(
            failure -> failure.isFatal() && failure.task().partition() == spot.task().partition())
        .toList();
  }

  private long millisLostToDeaths() {
    return deaths().stream().mapToLong(failure -> failure.task().wallMillis()).sum();
  }

  private @Nullable Death death() {
    List<Failure> deaths = deaths();
    if (deaths.isEmpty()) {
      return null;
    }
    return new Death(
        deaths.size(),
        deaths.stream().map(failure -> failure.task().executor().id()).distinct().toList(),
        (int)
            stage.failures().stream()
                .filter(failure -> failure.cause() == Failure.Cause.FETCH_FAILED)
                .count(),
        Secrets.clip(
            secrets.hide(deaths.getLast().message().strip().lines().findFirst().orElse("")), 300),
        spot.task().finished());
  }
}
