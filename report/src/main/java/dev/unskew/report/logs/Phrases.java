package dev.unskew.report.logs;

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
}
