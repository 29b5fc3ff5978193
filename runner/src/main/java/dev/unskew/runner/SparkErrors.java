package dev.unskew.runner;

import static java.util.Objects.requireNonNullElse;

import dev.unskew.core.BadInputException;
import java.io.FileNotFoundException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;

/** Turns Spark's errors, which run to pages, into one line, and tells which are the input's. */
public final class SparkErrors {
  private static final int MAX_LENGTH = 600;

  /** SQLSTATE classes: cardinality, data, syntax, raise_error, unsupported, unreadable file. */
  private static final List<String> INPUT_STATES = List.of("21", "22", "42", "P0", "0A", "KD");

  private SparkErrors() {}

  /** Does some work, and puts {@code subject} in front of what Spark finds wrong with it. */
  public static <T> T about(String subject, Supplier<T> work) {
    try {
      return work.get();
    } catch (Exception problem) { // Spark throws checked exceptions without declaring them.
      throw explain(subject, problem);
    }
  }

  /** The error to throw for a problem with {@code subject}, which is empty if unknown. */
  public static RuntimeException explain(String subject, Exception problem) {
    if (problem instanceof BadInputException explained) {
      return explained;
    }
    String message = (subject.isEmpty() ? "" : subject + ": ") + summary(problem);
    return causes(problem).anyMatch(SparkErrors::isInputsFault)
        ? new BadInputException(message, problem)
        : new IllegalStateException(message, problem);
  }

  /** What went wrong and, if it happened in reading a file, which file and why. */
  static String summary(Throwable problem) {
    String root = firstLine(ExceptionUtils.getRootCause(problem));
    return causes(problem)
        .filter(cause -> cause instanceof SparkThrowable spark && spark.getCondition() != null)
        .findFirst()
        .map(cause -> {
          String file = ((SparkThrowable) cause).getMessageParameters().get("path");
          return file == null || cause.getCause() == null
              ? firstLine(cause)
              : file + " cannot be read: " + root;
        })
        .orElse(root);
  }

  private static String firstLine(Throwable problem) {
    String message =
        problem instanceof AnalysisException analysis
            ? analysis.getSimpleMessage()
            : requireNonNullElse(problem.getMessage(), problem.toString());
    String line = message.strip().lines().findFirst().orElse("");
    return StringUtils.abbreviate(
        line.replaceFirst("^\\[[A-Z_.0-9]+] ", "").replaceFirst(" SQLSTATE: \\w+;?", ""),
        MAX_LENGTH);
  }

  private static boolean isInputsFault(Throwable cause) {
    return switch (cause) {
      case AnalysisException _,
          IllegalArgumentException _,
          FileNotFoundException _,
          UnsupportedFileSystemException _ ->
          true;
      case SparkThrowable spark when spark.getSqlState() != null ->
          INPUT_STATES.stream().anyMatch(spark.getSqlState()::startsWith);
      default -> false;
    };
  }

  private static Stream<Throwable> causes(Throwable problem) {
    return ExceptionUtils.getThrowableList(problem).stream();
  }
}
