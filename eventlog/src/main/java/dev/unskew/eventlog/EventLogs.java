package dev.unskew.eventlog;

import static java.util.stream.Collectors.joining;

import dev.unskew.core.BadInputException;
import dev.unskew.eventlog.model.Application;
import dev.unskew.eventlog.source.LogSource;
import dev.unskew.eventlog.source.NotALogException;
import dev.unskew.eventlog.source.Sources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What was made of some event logs.
 *
 * @param applications one result for each application attempt, and at least one
 * @param files the local files that the logs were read from
 * @param skipped for each file of a folder or archive that is no readable log, why
 */
public record EventLogs<T>(List<T> applications, List<String> skipped, List<Path> files) {
  /**
   * Reads the logs that {@code arguments} point at, one at a time, so that only one application's
   * tasks are ever in memory.
   *
   * @param appId the only application to keep, or null for all
   * @throws BadInputException if an argument is no log, or holds none
   */
  public static <T> EventLogs<T> read(
      List<String> arguments, @Nullable String appId, Function<Application, T> summary) {
    List<T> applications = new ArrayList<>();
    List<String> skipped = new ArrayList<>();
    List<Path> files = new ArrayList<>();
    try (Sources sources = new Sources(appId)) {
      List<LogSource> found = sources.find(arguments);
      for (LogSource source : found) {
        boolean essential = source.named() || found.size() == 1;
        try {
          new LogReader(source, appId, read -> applications.add(summary.apply(read))).read();
          files.addAll(sources.filesOf(source));
        } catch (NotALogException e) {
          if (essential) {
            throw new BadInputException(e.getMessage() + ". " + NotALogException.HOW_TO_LOG, e);
          }
          skipped.add(String.valueOf(e.getMessage()));
        } catch (IOException e) {
          String message = source.name() + ": cannot be read (" + e + ")";
          if (essential) {
            throw new BadInputException(message, e);
          }
          skipped.add(message);
        }
      }
    }
    if (applications.isEmpty()) {
      String names = arguments.stream().map(Sources::nameOf).collect(joining(", "));
      throw new BadInputException(
          appId == null
              ? names + ": holds no Spark event log. " + NotALogException.HOW_TO_LOG
              : names + ": holds no application with the id " + appId);
    }
    return new EventLogs<>(applications, skipped, files);
  }
}
