package dev.unskew.eventlog.source;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Groups files into logs by their names: rolling, compacted, Databricks or single. */
final class Layouts {
  private static final Pattern ROLLED = Pattern.compile("events_(\\d{1,18})_([^.]+).*");
  private static final Pattern DATABRICKS =
      Pattern.compile("eventlog(-\\d{4}-\\d\\d-\\d\\d--\\d\\d-\\d\\d)?(\\.gz)?");

  private Layouts() {}

  static List<LogSource> group(List<Part> files, boolean named) {
    Map<String, List<Part>> logs = new LinkedHashMap<>();
    for (Part file : files) {
      if (!file.fileName().startsWith("appstatus_")) {
        logs.computeIfAbsent(logOf(file), _ -> new ArrayList<>()).add(file);
      }
    }
    List<LogSource> sources = new ArrayList<>();
    for (List<Part> parts : logs.values()) {
      sources.add(ordered(parts.stream().distinct().toList(), named));
    }
    return sources;
  }

  private static String logOf(Part file) {
    Matcher rolled = ROLLED.matcher(file.fileName());
    if (rolled.matches()) {
      return file.folder() + "events_/" + rolled.group(2);
    }
    return DATABRICKS.matcher(file.fileName()).matches() ? file.folder() : file.path();
  }

  private static LogSource ordered(List<Part> files, boolean named) {
    Part first = files.getFirst();
    String name = files.size() == 1 || first.folder().isEmpty() ? first.path() : first.folder();
    if (ROLLED.matcher(first.fileName()).matches()) {
      return rolling(name, named, files);
    }
    // Databricks' dated parts come first, and the undated one is the newest.
    List<Part> parts = new ArrayList<>(files);
    parts.sort(comparing(part -> part.fileName().contains("-") ? part.fileName() : "~"));
    return new LogSource(name, named, parts, List.of());
  }

  private static LogSource rolling(String name, boolean named, List<Part> files) {
    List<Part> sorted = new ArrayList<>(files);
    sorted.sort(comparingLong(Layouts::index).thenComparing(Layouts::isCompacted));
    List<Part> parts = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    long previous = 0;
    for (Part part : sorted) {
      long index = index(part);
      if (isCompacted(part)) {
        parts.clear();
        warnings.clear();
        warnings.add("The log was compacted, so the tasks of its earlier jobs are gone.");
      } else if (index == previous && !parts.isEmpty()) {
        continue; // The same part, kept both packed and unpacked.
      } else if (index > previous + 1) {
        String gap =
            index == previous + 2
                ? "Part " + (index - 1) + " of the log is"
                : "Parts " + (previous + 1) + " to " + (index - 1) + " of the log are";
        warnings.add(gap + " missing, so some events are lost.");
      }
      parts.add(part);
      previous = index;
    }
    return new LogSource(name, named, parts, warnings);
  }

  private static long index(Part part) {
    return Long.parseLong(ROLLED.matcher(part.fileName()).replaceFirst("$1"));
  }

  private static boolean isCompacted(Part part) {
    return part.fileName().endsWith(".compact");
  }
}
