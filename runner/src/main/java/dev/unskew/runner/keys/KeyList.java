package dev.unskew.runner.keys;

import dev.unskew.core.BadInputException;
import java.util.ArrayList;
import java.util.List;

/** Splits lists of SQL expressions. */
final class KeyList {
  private KeyList() {}

  /** The parts between the separators that stand outside all brackets and quotes. */
  static List<String> split(String text, char separator) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    char quote = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (quote != 0) {
        quote = next == quote ? 0 : quote;
      } else if ("'\"`".indexOf(next) >= 0) {
        quote = next;
      } else if (next == '(' || next == ')') {
        depth += next == '(' ? 1 : -1;
      } else if (next == separator && depth == 0) {
        parts.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    parts.add(text.substring(start).strip());
    if (parts.contains("")) {
      throw new BadInputException("'" + text + "': a column's name is missing");
    }
    return parts;
  }
}
