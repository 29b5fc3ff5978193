package dev.unskew.report;

/** The forms that a report takes. */
public enum Format {
  TEXT,
  JSON,
  HTML;

  /** The whole report, ending in a newline. Only text has colour. */
  public String render(Report report, boolean colour) {
    return switch (this) {
      case TEXT -> new TerminalText(colour).render(report.document());
      case JSON -> JsonText.of(report.json());
      case HTML -> new HtmlPage().render(report.document());
    };
  }
}
