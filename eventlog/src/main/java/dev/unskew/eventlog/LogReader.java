package dev.unskew.eventlog;

import dev.unskew.core.BadInputException;
import dev.unskew.eventlog.model.Application;
import dev.unskew.eventlog.model.Event;
import dev.unskew.eventlog.parse.EventReader;
import dev.unskew.eventlog.source.LogSource;
import dev.unskew.eventlog.source.NotALogException;
import dev.unskew.eventlog.source.Part;
import dev.unskew.eventlog.source.Unpacker;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Replays one log. It holds one application, unless several logs were joined into one stream. */
final class LogReader {
  private static final int MAX_DAMAGED_LINES = 10_000;

  private final LogSource source;
  private final @Nullable String appId;
  private final Consumer<Application> consumer;
  private final Unpacker unpacker = new Unpacker();
  private Application application;
  private int damagedLines;
  private String firstDamage = "";

  /** With an {@code appId}, only that application reaches {@code consumer}. */
  LogReader(LogSource source, @Nullable String appId, Consumer<Application> consumer) {
    this.source = source;
    this.appId = appId;
    this.consumer = consumer;
    application = new Application(source.name());
  }

  void read() throws NotALogException, IOException {
    application.warnings().addAll(source.warnings());
    List<Part> parts = source.parts();
    read(parts.getFirst());
    for (Part part : parts.subList(1, parts.size())) {
      try {
        read(part);
      } catch (IOException e) {
        application.warnings().add(part.fileName() + " cannot be read (" + e.getMessage() + ").");
      }
    }
    finishApplication();
  }

  private void read(Part part) throws IOException, NotALogException {
    if (isUnwanted()) {
      return;
    }
    try (EventReader reader = new EventReader(part.path(), unpacker.open(part))) {
      long line = 0;
      for (List<Event> events; !isUnwanted() && (events = reader.next()) != null; ) {
        for (Event event : events) {
          accept(event, part, ++line);
        }
      }
      String cut = reader.cut();
      if (cut != null) {
        application.warnings().add(part.fileName() + " " + cut + "; what came before is used.");
      }
    }
  }

  private void accept(Event event, Part part, long line) {
    if (event instanceof Event.Damaged) {
      if (damagedLines++ == 0) {
        firstDamage = "line " + line + " of " + part.fileName();
      } else if (damagedLines > MAX_DAMAGED_LINES) {
        throw new BadInputException(
            "%s: over %d lines are no Spark events; the first is %s"
                .formatted(source.name(), MAX_DAMAGED_LINES, firstDamage));
      }
    } else if (event instanceof Event.Version version
        && version.opensLog()
        && application.start() != null) {
      finishApplication();
      application = new Application(source.name());
      damagedLines = 0;
    }
    application.accept(event);
  }

  /** In a folder of logs, --app need not read the others to their ends. */
  private boolean isUnwanted() {
    return !source.named() && application.start() != null && !isAskedFor();
  }

  private boolean isAskedFor() {
    Event.ApplicationStart start = application.start();
    return appId == null
        || (start != null
            && (appId.equals(start.id()) || appId.equals(start.id() + "_" + start.attempt())));
  }

  private void finishApplication() {
    if (damagedLines > 0) {
      String skipped =
          damagedLines == 1
              ? "1 damaged line was skipped: "
              : damagedLines + " damaged lines were skipped; the first is ";
      application.warnings().add(skipped + firstDamage + ".");
    }
    if (!application.hasEnded()) {
      application
          .warnings()
          .add(
              "The log is unfinished: the application was still running, or did not stop cleanly.");
    }
    if (isAskedFor()) {
      consumer.accept(application);
    }
  }
}
