package dev.unskew.core;

import java.util.Locale;

/** Quantities as people read them. */
public final class Units {
  private static final String[] BYTE_UNITS = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};

  private Units() {}

  /** A size such as {@code 1.5 GiB}. */
  public static String bytes(long bytes) {
    double value = bytes;
    int unit = 0;
    while (value >= 1024 && unit < BYTE_UNITS.length - 1) {
      value /= 1024;
      unit++;
    }
    return String.format(Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", value, BYTE_UNITS[unit]);
  }

  /** A duration such as {@code 40 ms}, {@code 2.5 s} or {@code 14.0 min}. */
  public static String millis(double millis) {
    if (millis < 1000) {
      return String.format(Locale.ROOT, "%.0f ms", millis);
    }
    if (millis < 120_000) {
      return String.format(Locale.ROOT, "%.1f s", millis / 1000);
    }
    return millis < 7_200_000
        ? String.format(Locale.ROOT, "%.1f min", millis / 60_000)
        : String.format(Locale.ROOT, "%.1f h", millis / 3_600_000);
  }

  /** As above, for whole milliseconds. */
  public static String millis(long millis) {
    return millis((double) millis);
  }

  /** A share from 0 to 1 as a percentage, with a decimal only below 10%. */
  public static String percent(double share) {
    return String.format(Locale.ROOT, share < 0.0995 ? "%.1f%%" : "%.0f%%", share * 100);
  }
}
