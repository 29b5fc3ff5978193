package dev.unskew.cli;

import dev.unskew.report.Printable;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The --fail-on options: their values, and their effect on the exit status. */
final class Gates {
  private static final String NUMBER = "(\\d{1,9}(?:\\.\\d+)?) ?";

  private Gates() {}

  static int status(String option, List<String> breaches, PrintWriter err) {
    for (String breach : breaches) {
      err.println("unskew: " + option + ": " + Printable.line(breach));
    }
    return breaches.isEmpty() ? ExitStatus.DONE : ExitStatus.CHECK_FAILED;
  }

  /** Such as 90s, 5m or 1.5h. A bare number could mean any of them, so only 0 may be one. */
  static final class Time implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      Matcher time =
          Pattern.compile(NUMBER + "(ms|s|m|min|h)")
              .matcher(text.equals("0") ? "0s" : text.toLowerCase(Locale.ROOT));
      if (!time.matches()) {
        throw new TypeConversionException("'" + text + "' is no time such as 90s, 5m or 2h");
      }
      long unit =
          switch (time.group(2)) {
            case "ms" -> 1;
            case "s" -> 1000;
            case "h" -> 3_600_000;
            default -> 60_000;
          };
      return Duration.ofMillis(Math.round(Double.parseDouble(time.group(1)) * unit));
    }
  }

  /** Such as 10%, as a fraction. The sign is required, since 0.1 could mean either. */
  static final class Percentage implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      Matcher percentage = Pattern.compile(NUMBER + "%").matcher(text);
      if (!percentage.matches()) {
        throw new TypeConversionException("'" + text + "' is no percentage such as 10%");
      }
      return Double.parseDouble(percentage.group(1)) / 100;
    }
  }
}
