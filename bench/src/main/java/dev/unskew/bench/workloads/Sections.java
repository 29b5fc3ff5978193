package dev.unskew.bench.workloads;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads an SQL file whose statements each follow a line such as {@code -- @query}. */
final class Sections {
  private Sections() {}

  /** Each statement, without its comments, by the text after the {@code @}. */
  static Map<String, String> of(Path file) throws IOException {
    Map<String, String> sections = new LinkedHashMap<>();
    String heading = "";
    for (String line : Files.readAllLines(file)) {
      if (line.startsWith("-- @")) {
        heading = line.substring("-- @".length());
      } else if (!line.startsWith("--") && !line.isBlank()) {
        sections.merge(heading, line + "\n", String::concat);
      }
    }
    return sections;
  }
}
