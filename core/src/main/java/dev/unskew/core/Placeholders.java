package dev.unskew.core;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Values that stand for "no value". They identify nobody, so logs may name them. */
public final class Placeholders {
  private static final Set<String> WELL_KNOWN =
      Set.of(
          "0",
          "-1",
          "0.0",
          "-1.0",
          "-",
          "?",
          "n/a",
          "na",
          "nan",
          "nil",
          "none",
          "null",
          "unknown",
          "undefined",
          "default",
          "guest",
          "anonymous",
          "1970-01-01",
          "9999-12-31",
          "00000000-0000-0000-0000-000000000000");

  private Placeholders() {}

  /** How to name {@code value} if it is a placeholder: NULL, empty, or the text in quotes. */
  public static Optional<String> nameOf(@Nullable String value) {
    if (value == null) {
      return Optional.of("NULL");
    }
    if (value.isEmpty()) {
      return Optional.of("empty");
    }
    return WELL_KNOWN.contains(value.toLowerCase(Locale.ROOT))
        ? Optional.of("'" + value + "'")
        : Optional.empty();
  }
}
