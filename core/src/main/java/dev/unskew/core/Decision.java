package dev.unskew.core;

import java.util.List;
import java.util.stream.Collectors;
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
 * @param hotKeys the hottest keys, from a sample of the shuffle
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

  /** The decision in one line, with those key values that it holds. */
  public String summary() {
    String skew =
        "%d of %d partitions %s %s of the work"
            .formatted(
                hotPartitions,
                partitions,
                hotPartitions == 1 ? "holds" : "hold",
                Units.percent(hotShare));
    String keys = hotKeys.stream().map(HotKey::summary).collect(Collectors.joining(", "));
    String where =
        "%s on (%s): %s%s"
            .formatted(
                operator,
                String.join(", ", keyColumns),
                skew,
                keys.isEmpty() ? "" : "; hot keys: " + keys);
    String saving = "Predicted saving: " + Units.millis((double) predictedSavingMillis) + ".";
    return switch (outcome) {
      case SPLIT -> "Split %s. %s %s".formatted(where, detail, saving);
      case DRY_RUN -> "Would split %s. %s %s".formatted(where, detail, saving);
      case DECLINED -> "Left alone (%s) %s. %s".formatted(reason, where, detail);
    };
  }

  /** This decision with its keys named only by share and placeholder, fit for logs. */
  public Decision withoutKeyValues() {
    return new Decision(
        executionId,
        outcome,
        operator,
        keyColumns,
        rules,
        reason,
        detail,
        partitions,
        hotPartitions,
        slices,
        hotShare,
        predictedSavingMillis,
        hotKeys.stream().map(key -> new HotKey(null, key.placeholder(), key.share())).toList());
  }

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
   * @param share its estimated share of the shuffle's rows (of its bytes, for an aggregate's
   *     state), from 0 to 1
   */
  public record HotKey(@Nullable String value, @Nullable String placeholder, double share) {
    private String summary() {
      // A key's text may hold line breaks and terminal escapes.
      String shown = value == null ? "a key" : "'" + value.replaceAll("\\p{Cc}", "?") + "'";
      return (placeholder == null ? shown : placeholder) + " " + Units.percent(share);
    }
  }
}
