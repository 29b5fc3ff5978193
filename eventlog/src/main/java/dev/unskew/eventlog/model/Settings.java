package dev.unskew.eventlog.model;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spark's settings for one query: the application's, overlaid with the session's. */
public record Settings(Map<String, String> application, Map<String, String> session) {
  private static final Pattern QUANTITY = Pattern.compile("(-?\\d+(?:\\.\\d+)?)([kmgtp]?)b?");

  public Optional<String> text(String name) {
    return Optional.ofNullable(session.getOrDefault(name, application.get(name)))
        .map(value -> value.strip().toLowerCase(Locale.ROOT));
  }

  public boolean flag(String name, boolean byDefault) {
    return text(name).map(Boolean::parseBoolean).orElse(byDefault);
  }

  /** A number, or a size such as {@code 64MB} in bytes. */
  public double number(String name, double byDefault) {
    Matcher quantity = QUANTITY.matcher(text(name).orElse(""));
    if (!quantity.matches()) {
      return byDefault;
    }
    int power = quantity.group(2).isEmpty() ? 0 : "kmgtp".indexOf(quantity.group(2)) + 1;
    return Double.parseDouble(quantity.group(1)) * Math.pow(1024, power);
  }
}
