package dev.unskew;

import dev.unskew.core.Decision;
import org.apache.spark.scheduler.SparkListenerEvent;

/** A decision in the event log. A History Server without this class skips the line. */
public record DecisionEvent(int formatVersion, Decision decision) implements SparkListenerEvent {
  static final int FORMAT_VERSION = 1;
}
