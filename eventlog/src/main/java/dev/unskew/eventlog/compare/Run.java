package dev.unskew.eventlog.compare;

import dev.unskew.eventlog.diagnosis.Diagnosis;
import dev.unskew.eventlog.diagnosis.Finding;
import dev.unskew.eventlog.diagnosis.QueryName;
import dev.unskew.eventlog.diagnosis.Secrets;
import dev.unskew.eventlog.model.Application;
import dev.unskew.eventlog.model.Query;
import dev.unskew.eventlog.model.Stage;
import dev.unskew.eventlog.plan.Signature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a comparison keeps of one application. */
public record Run(Diagnosis diagnosis, long endTime, Costs costs, List<Entry> queries) {
  /** A query that ran tasks, with what identifies it across runs. */
  public record Entry(QueryRun run, Signature signature) {}

  public static Run of(Application application) {
    Diagnosis diagnosis = Diagnosis.of(application);
    Map<Integer, Finding> skews = new HashMap<>();
    for (Finding finding : diagnosis.findings()) {
      if (finding.kind().isSkew()) {
        skews.put(finding.stage(), finding);
      }
    }
    Secrets secrets = new Secrets(application);
    List<Entry> queries = new ArrayList<>();
    for (Query query : application.queries()) {
      if (query.stages().isEmpty()) {
        continue;
      }
      Finding worst =
          query.stages().stream()
              .flatMap(stage -> Stream.ofNullable(skews.get(stage.id())))
              .min(Finding.WORST_FIRST)
              .orElse(null);
      QueryName name = QueryName.of(query, secrets);
      queries.add(
          new Entry(QueryRun.of(query, name, worst, application.lastTime()), signature(query)));
    }
    return new Run(
        diagnosis,
        application.lastTime(),
        Costs.of(application.millis(), application.stages()),
        queries);
  }

  /** RDD code has no plan, so its operations stand in for columns. */
  private static Signature signature(Query query) {
    if (query.start().sql()) {
      return query.signature();
    }
    Set<String> operations =
        query.stages().stream()
            .map(Stage::info)
            .flatMap(info -> info.scopes().stream())
            .collect(Collectors.toSet());
    return new Signature(Set.of(), operations);
  }
}
