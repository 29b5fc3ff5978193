package dev.unskew.eventlog.diagnosis;

import dev.unskew.core.Units;
import java.util.Locale;

/** Figures inside sentences. */
public final class Words {
  private Words() {}

  public static String number(long value) {
    StringBuilder digits = new StringBuilder(Long.toString(value));
    for (int at = digits.length() - 3; at > (value < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** Such as "1 task" or "1,200 tasks". */
  public static String count(long value, String noun) {
    String plural = noun.endsWith("y") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s";
    return number(value) + " " + (value == 1 ? noun : plural);
  }

  /** Such as "2.5x" or "140x". */
  public static String times(double ratio) {
    return ratio < 10
        ? String.format(Locale.ROOT, "%.1fx", ratio)
        : number(Math.round(ratio)) + "x";
  }

  /** A constant as reports spell it, such as {@code key-skew}. */
  public static String id(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Whichever of the two the log has. */
  static String data(long rows, long bytes) {
    if (rows == 0) {
      return Units.bytes(bytes);
    }
    return count(rows, "row") + (bytes == 0 ? "" : " (" + Units.bytes(bytes) + ")");
  }
}
