package dev.unskew.core.run;

import dev.unskew.core.Measurement;
import dev.unskew.core.RowCheck;

/**
 * One query, run by stock Spark and with Unskew.
 *
 * @param cores the task slots that really ran it
 * @param slots the task slots that Unskew planned for, and that its tasks are replayed on
 * @param warm whether both were timed after a run that warmed the JVM
 */
public record Comparison(
    Measurement stock, Measurement unskew, RowCheck rows, int cores, int slots, boolean warm) {}
