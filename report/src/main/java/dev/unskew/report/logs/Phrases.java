package dev.unskew.report.logs;

import static dev.unskew.eventlog.diagnosis.Words.count;
import static java.util.stream.Collectors.joining;

import dev.unskew.core.Decision;
import dev.unskew.core.Units;
import dev.unskew.eventlog.diagnosis.Finding;
import dev.unskew.eventlog.diagnosis.QueryName;
import dev.unskew.eventlog.diagnosis.Secrets;

/** How the reports word the things that several of them mention. */
final class Phrases {
  private Phrases() {}

  /** Such as "query 3: SELECT ...", on one line of about {@code length} characters. */
  static String query(QueryName query, int length) {
    String text = query.description().replaceAll("\\s+", " ");
    return text.isEmpty() ? query.label() : query.label() + ": " + Secrets.clip(text, length);
  }

  /** Such as "SortMergeJoin (left outer) on user_id, left side". */
  static String place(Finding finding) {
    String type = finding.joinType();
    return (finding.operator() == null ? "-" : finding.operator())
        + (type == null || type.isEmpty() ? "" : " (" + type + ")")
        + (finding.keyColumns().isEmpty() ? "" : " on " + String.join(", ", finding.keyColumns()))
        + (finding.side() == null ? "" : ", " + finding.side() + " side");
  }

  static String decision(Decision decision) {
    String subject =
        "%s of %s%s"
            .formatted(
                count(decision.hotPartitions(), "hot partition"),
                decision.operator(),
                decision.keyColumns().isEmpty()
                    ? ""
                    : " on " + String.join(", ", decision.keyColumns()));
    String rules = String.join(", ", decision.rules());
    String outcome =
        switch (decision.outcome()) {
          case SPLIT ->
              "Split %s into %s (%s).".formatted(subject, count(decision.slices(), "slice"), rules);
          case DRY_RUN ->
              "Would split %s (%s), and save an estimated %s."
                  .formatted(subject, rules, Units.millis(decision.predictedSavingMillis()));
          case DECLINED -> "Left %s alone (%s).".formatted(subject, decision.reason());
        };
    String keys = decision.hotKeys().stream().map(Phrases::key).collect(joining(", "));
    return outcome + " " + decision.detail() + (keys.isEmpty() ? "" : " Hot keys: " + keys + ".");
  }

  private static String key(Decision.HotKey key) {
    String name = key.value() != null ? key.value() : key.placeholder();
    return (name == null ? "a withheld value" : name) + " (" + Units.percent(key.share()) + ")";
  }
}
