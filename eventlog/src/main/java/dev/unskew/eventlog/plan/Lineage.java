package dev.unskew.eventlog.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a shuffle's keys were read from.
 *
 * @param path the scan's one path; empty if the log does not hold it whole
 * @param columns the keys' names in that source
 */
public record Lineage(String path, List<String> columns) {
  private static final Pattern ONE_PATH = Pattern.compile("\\w+(?:\\(1 paths\\))?\\[([^,]+)]");

  /** Empty unless every key is a column of one scan, at most renamed. */
  public static Optional<Lineage> of(PlanNode exchange, List<String> keys) {
    List<String> columns =
        new ArrayList<>(keys.stream().map(Lineage::unwrapped).distinct().toList());
    for (PlanNode node : exchange.subtree()) {
      if (node.name().equals("Project") && node.details().startsWith("[")) {
        for (String item : PlanText.arguments(node.details().substring(1))) {
          columns.replaceAll(column ->
              item.endsWith(" AS " + column)
                  ? item.substring(0, item.length() - (" AS " + column).length())
                  : column);
        }
      } else if (node.role() == Role.SCAN
          && !columns.isEmpty()
          && columns.stream().allMatch(column -> outputs(node, column))) {
        Matcher path = ONE_PATH.matcher(node.location());
        boolean whole = path.matches() && !path.group(1).endsWith("...");
        return Optional.of(new Lineage(whole ? path.group(1) : "", PlanText.columns(columns)));
      }
    }
    return Optional.empty();
  }

  /** The column inside the casts and null-safety that Spark adds to a join key. */
  private static String unwrapped(String key) {
    return key.replaceFirst("^(?:(?:cast|coalesce|isnull)\\()+([^#(]+#\\d+L?)[^#]*$", "$1");
  }

  private static boolean outputs(PlanNode scan, String column) {
    return PlanText.isColumn(column)
        && (scan.text().contains(column + ",") || scan.text().contains(column + "]"));
  }
}
