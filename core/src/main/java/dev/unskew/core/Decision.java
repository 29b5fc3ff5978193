package dev.unskew.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Unskew did about one stage with a hot partition, or why it did nothing.
 *
 * @param executionId the SQL execution that the stage belongs to, or -1
 * @param operator the operator that the skew held up, such as {@code SortMergeJoin}
 * @param keyColumns the columns that the hot shuffle is partitioned by
 * @param rules the {@link Rule#id() rules} that built the lane; empty when declined
 * @param reason the {@link Reason#id() reason} for declining; otherwise null
 * @param detail one sentence on how the work was split, or why it was not
 * @param partitions how many shuffle partitions the stage reads
 * @param hotPartitions how many of them are hot
 * @param slices how many tasks the hot partitions became
 * @param hotShare the hot partitions' share of the stage's work, from 0 to 1
 * @param predictedSavingMillis an estimate from shuffle sizes and task slots, not a measurement
 * @param hotKeys the hottest keys, sampled while the lane ran
 */
public record Decision(
    long executionId,
    Outcome outcome,
    String operator,
    List<String> keyColumns,
    List<String> rules,
    @Nullable String reason,
    String detail,
    int partitions,
    int hotPartitions,
    int slices,
    double hotShare,
    long predictedSavingMillis,
    List<HotKey> hotKeys) {

  /** Whether the stage's plan changed. */
  public enum Outcome {
    /** A hot lane ran. */
    SPLIT,
    /** A hot lane would have run, but for {@code spark.unskew.dryRun}. */
    DRY_RUN,
    /** Spark's plan was kept. */
    DECLINED
  }

  /**
   * A key that holds much of a shuffle.
   *
   * @param value the key as text; null where it is withheld
   * @param placeholder the well-known placeholder that the key is, such as {@code NULL}; or null
   * @param share its estimated share of the shuffle's rows, from 0 to 1
   */
  public record HotKey(@Nullable String value, @Nullable String placeholder, double share) {}
}
