package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.model.Settings;

/** The settings that steer adaptive query execution, with Spark's defaults. */
record AqeSettings(Settings settings) {
  static final String ENABLED = "spark.sql.adaptive.enabled";
  static final String SKEW_JOIN = "spark.sql.adaptive.skewJoin.enabled";
  static final String THRESHOLD = "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes";
  static final String FACTOR = "spark.sql.adaptive.skewJoin.skewedPartitionFactor";
  static final String ADVISORY_SIZE = "spark.sql.adaptive.advisoryPartitionSizeInBytes";
  static final String FORCE = "spark.sql.adaptive.forceOptimizeSkewedJoin";
  static final String ACCURATE_BLOCKS = "spark.shuffle.accurateBlockSkewedFactor";
  static final String COST_EVALUATOR = "spark.sql.adaptive.customCostEvaluatorClass";
  static final String COALESCE = "spark.sql.adaptive.coalescePartitions.";

  static final long MIB = 1 << 20;

  boolean splitsJoins() {
    return settings.flag(SKEW_JOIN, true);
  }

  boolean isForced() {
    return settings.flag(FORCE, false);
  }

  boolean hasCustomCosts() {
    return settings.text(COST_EVALUATOR).isPresent();
  }

  long threshold() {
    return (long) settings.number(THRESHOLD, 256 * MIB);
  }

  double factor() {
    return settings.number(FACTOR, 5);
  }

  long advisorySize() {
    return (long) settings.number(ADVISORY_SIZE, 64 * MIB);
  }

  /** Whether Spark keeps only the mean size of a map task's blocks, when none is over 100 MB. */
  boolean averagesBlocks(int partitions, long blockBytes) {
    return partitions > settings.number("spark.shuffle.minNumPartitionsToHighlyCompress", 2000)
        && blockBytes < settings.number("spark.shuffle.accurateBlockThreshold", 100 * MIB)
        && settings.number(ACCURATE_BLOCKS, -1) <= 0;
  }

  /** The most that coalescing packs into one task; a larger task holds one large partition. */
  long largestCoalescedTask(long totalBytes, int slots) {
    double parallelism =
        settings.flag(COALESCE + "parallelismFirst", true)
            ? settings.number("spark.default.parallelism", slots)
            : 1;
    double tasks = Math.max(1, settings.number(COALESCE + "minPartitionNum", parallelism));
    double least = settings.number(COALESCE + "minPartitionSize", MIB);
    // AQE's sizes are up to a tenth off, and a small remainder joins its neighbour.
    return (long)
        (1.2 * Math.max(least, Math.min((double) advisorySize(), totalBytes / tasks)) + least);
  }
}
