package dev.unskew.report;

import java.util.regex.Pattern;

/** Keeps text from a log or a table from steering the terminal, or reordering what is shown. */
public final class Printable {
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

  private Printable() {}

  /** {@code text} on one line, with each control character spelled out. */
  public static String line(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(match ->
            switch (match.group().charAt(0)) {
              case '\n' -> "\\\\n";
              case '\r' -> "\\\\r";
              case '\t' -> "\\\\t";
              default -> "\\\\u%04x".formatted((int) match.group().charAt(0));
            });
  }
}
