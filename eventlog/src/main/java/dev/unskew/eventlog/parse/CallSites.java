package dev.unskew.eventlog.parse;

import java.util.regex.Pattern;

/** Finds the user's line of code among the frames of Spark, Py4J and reflection. */
final class CallSites {
  private static final int MAX_LENGTH = 300;
  private static final Pattern SHORT_FORM = Pattern.compile("\\S+ at \\S+:[1-9]\\d*");
  private static final Pattern PLUMBING =
      Pattern.compile(
          "^(java|jdk|sun|py4j|scala|org\\.apache\\.spark)\\.|Accessor|\\$anonfun\\$with");

  private CallSites() {}

  /** From a name such as "collect at etl.py:12" or else a stack trace; empty if neither tells. */
  static String of(String name, String stack) {
    if (name.length() < MAX_LENGTH && SHORT_FORM.matcher(name).matches() && isUsers(name)) {
      return name;
    }
    for (String frame : stack.split("\n", 30)) {
      if (frame.length() < MAX_LENGTH && frame.endsWith(")") && isUsers(frame)) {
        return frame;
      }
    }
    return "";
  }

  private static boolean isUsers(String frame) {
    return !PLUMBING.matcher(frame).find();
  }
}
