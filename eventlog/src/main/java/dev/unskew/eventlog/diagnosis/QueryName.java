package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.model.Query;
import dev.unskew.eventlog.model.Stage;
import org.jspecify.annotations.Nullable;

/** How to find a query in the Spark UI and in the code. It has one id or the other. */
public record QueryName(
    @Nullable Long executionId, @Nullable Long jobId, String description, String callSite) {

  public static QueryName of(Query query, Secrets secrets) {
    Query.Start start = query.start();
    String callSite = start.callSite();
    for (Stage stage : query.stages()) {
      callSite = callSite.isEmpty() ? stage.info().name() : callSite;
    }
    return new QueryName(
        start.sql() ? start.id() : null,
        start.sql() || start.id() < 0 ? null : start.id(),
        secrets.hide(start.description()).strip(),
        secrets.hide(callSite));
  }

  /** Such as "query 3" or "job 7". */
  public String label() {
    if (executionId != null) {
      return "query " + executionId;
    }
    return jobId == null ? "an unknown job" : "job " + jobId;
  }
}
