package dev.unskew.report.run;

import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table's value as a report shows it. The JSON forms have it whole. */
public final class CellText {
  private static final int WIDTH = 60;

  private CellText() {}

  public static String of(@Nullable Object value) {
    String text =
        value instanceof BigDecimal decimal
            ? decimal.toPlainString()
            : Objects.toString(value, "NULL");
    return text.codePointCount(0, text.length()) <= WIDTH
        ? text
        : text.substring(0, text.offsetByCodePoints(0, WIDTH - 1)) + "…";
  }
}
