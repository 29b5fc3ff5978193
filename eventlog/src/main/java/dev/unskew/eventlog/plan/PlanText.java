package dev.unskew.eventlog.plan;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Takes apart the text that Spark prints for operators and expressions. */
public final class PlanText {
  private PlanText() {}

  /** Splits at the commas outside brackets, up to a bracket that closes the list. */
  static List<String> arguments(String text) {
    List<String> arguments = new ArrayList<>();
    int depth = 0;
    int from = 0;
    int at = 0;
    for (; at < text.length(); at++) {
      char character = text.charAt(at);
      if (character == '(' || character == '[') {
        depth++;
      } else if ((character == ')' || character == ']') && --depth < 0) {
        break;
      } else if (character == ',' && depth == 0) {
        arguments.add(text.substring(from, at).strip());
        from = at + 1;
      }
    }
    String last = text.substring(from, at).strip();
    if (!last.isEmpty()) {
      arguments.add(last);
    }
    return arguments;
  }

  /** The names of the columns that {@code expressions} use, each once. */
  public static List<String> columns(List<String> expressions) {
    Set<String> columns = new LinkedHashSet<>();
    for (String expression : expressions) {
      // Only a column that stands alone shows where a name with spaces or brackets begins.
      if (isColumn(expression)) {
        columns.add(expression.substring(0, expression.indexOf('#')));
      } else {
        addColumns(expression, columns);
      }
    }
    return List.copyOf(columns);
  }

  /** Whether {@code expression} is one column, such as {@code user id#12L}. */
  public static boolean isColumn(String expression) {
    int mark = expression.indexOf('#');
    if (mark <= 0 || !expression.substring(mark).matches("#\\d+L?")) {
      return false;
    }
    String name = expression.substring(0, mark);
    return name.lastIndexOf('(') <= name.lastIndexOf(')');
  }

  static void addColumns(String text, Set<String> columns) {
    for (int mark = text.indexOf('#'); mark >= 0; mark = text.indexOf('#', mark + 1)) {
      int start = mark;
      while (start > 0 && Character.isJavaIdentifierPart(text.charAt(start - 1))) {
        start--;
      }
      if (start < mark && mark + 1 < text.length() && Character.isDigit(text.charAt(mark + 1))) {
        columns.add(text.substring(start, mark));
      }
    }
  }

  /** {@code text} without the ids that Spark appends to columns and exchanges. */
  public static String withoutIds(String text) {
    return text.replaceAll(", \\[(plan_)?id=#?\\d+]", "").replaceAll("#\\d+L?", "");
  }
}
