package dev.unskew.testing;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;

/** Captures what Unskew logs. */
public final class Logs extends AbstractAppender {
  private static final String LOGGER = "dev.unskew";

  private final List<String> lines = new CopyOnWriteArrayList<>();

  private Logs() {
    super("captured", null, null, false, Property.EMPTY_ARRAY);
  }

  /** The messages at INFO and above while the work runs. */
  public static List<String> during(Runnable work) {
    Logs logs = new Logs();
    logs.start();
    LoggerConfig logger = new LoggerConfig(LOGGER, Level.INFO, false);
    logger.addAppender(logs, Level.INFO, null);
    LoggerContext context = (LoggerContext) LogManager.getContext(false);
    context.getConfiguration().addLogger(LOGGER, logger);
    context.updateLoggers();
    try {
      work.run();
      return logs.lines;
    } finally {
      context.getConfiguration().removeLogger(LOGGER);
      context.updateLoggers();
    }
  }

  @Override
  public void append(LogEvent event) {
    lines.add(event.getMessage().getFormattedMessage());
  }
}
