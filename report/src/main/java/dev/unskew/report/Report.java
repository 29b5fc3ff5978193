package dev.unskew.report;

/** What a command found, for people and for programs. */
public interface Report {
  /** The version of every JSON report. */
  int FORMAT_VERSION = 1;

  /** What the terminal and the HTML page show. */
  Document document();

  /** A public record whose first component is {@code formatVersion}. */
  Record json();
}
