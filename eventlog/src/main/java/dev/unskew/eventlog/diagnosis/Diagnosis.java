package dev.unskew.eventlog.diagnosis;

import dev.unskew.core.Decision;
import dev.unskew.eventlog.model.Application;
import dev.unskew.eventlog.model.Attempt;
import dev.unskew.eventlog.model.Event.ApplicationStart;
import dev.unskew.eventlog.model.Query;
import dev.unskew.eventlog.model.Stage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one application's log shows. docs/schema/diagnose.schema.json describes each field.
 *
 * @param findings the worst first
 */
public record Diagnosis(
    @Nullable String id,
    @Nullable String attempt,
    @Nullable String name,
    @Nullable String sparkVersion,
    String source,
    boolean finished,
    long durationMillis,
    int stageAttempts,
    long taskEnds,
    long successfulTasks,
    int failedQueries,
    long skewMillis,
    long predictedSavingMillis,
    List<String> warnings,
    List<Finding> findings,
    List<Decision> decisions) {

  public static Diagnosis of(Application application) {
    Secrets secrets = new Secrets(application);
    List<Finding> findings = new ArrayList<>();
    int stageAttempts = 0;
    long taskEnds = 0;
    long successes = 0;
    for (Stage stage : application.stages()) {
      StageDoctor.examine(application, stage, secrets).ifPresent(findings::add);
      for (Attempt attempt : stage.attempts()) {
        stageAttempts += attempt.taskEnds() > 0 ? 1 : 0;
        taskEnds += attempt.taskEnds();
        successes += attempt.successes().size();
      }
    }
    findings.sort(Finding.WORST_FIRST);
    long skewMillis = 0;
    for (Finding finding : findings) {
      skewMillis += finding.kind().isSkew() ? finding.costMillis() : 0;
    }
    List<Decision> decisions = new ArrayList<>();
    int failedQueries = 0;
    for (Query query : application.queries()) {
      decisions.addAll(query.decisions());
      failedQueries += query.status() == Query.Status.FAILED && !query.stages().isEmpty() ? 1 : 0;
    }
    long predicted = 0;
    for (Decision decision : decisions) {
      predicted +=
          decision.outcome() == Decision.Outcome.DRY_RUN ? decision.predictedSavingMillis() : 0;
    }
    ApplicationStart start = application.start();
    return new Diagnosis(
        start == null ? null : start.id(),
        start == null ? null : start.attempt(),
        start == null ? null : secrets.hide(start.name()),
        application.sparkVersion(),
        application.source(),
        application.hasEnded(),
        application.millis(),
        stageAttempts,
        taskEnds,
        successes,
        failedQueries,
        // Stages that ran side by side cannot together have cost more than the whole run.
        Math.min(skewMillis, application.millis()),
        predicted,
        List.copyOf(application.warnings()),
        findings,
        decisions);
  }

  /** Whether a hot task's failures ended a query. */
  public boolean diedOfSkew() {
    return findings.stream().anyMatch(Finding::killedItsQuery);
  }

  /** The time that skew cost, or that a dry run says Unskew would save, whichever is more. */
  public long millisAtStake() {
    return Math.max(skewMillis, predictedSavingMillis);
  }

  /** The application's id and attempt, or else its log's name. */
  public String label() {
    if (id == null || id.isEmpty()) {
      return source;
    }
    return attempt == null ? id : id + "_" + attempt;
  }
}
