package dev.unskew.bench.workloads;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** A way to run a workload. */
public enum Setup {
  DEFAULT,
  TUNED,
  TUNED_HASH,
  SPREAD_NULLS,
  BY_HAND,
  UNSKEW;

  private static final Map<String, String> TUNING =
      Map.of(
          "spark.sql.adaptive.forceOptimizeSkewedJoin", "true",
          "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "2MB",
          "spark.sql.adaptive.skewJoin.skewedPartitionFactor", "2",
          "spark.sql.adaptive.advisoryPartitionSizeInBytes", "2MB");

  /** Whether it is stock Spark on the unchanged query. The fastest of those is the peer to beat. */
  boolean isStock() {
    return this != BY_HAND && this != UNSKEW;
  }

  public Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>();
    settings.put("spark.unskew.enabled", String.valueOf(this == UNSKEW));
    if (this != DEFAULT && this != UNSKEW) {
      settings.putAll(TUNING);
    }
    if (this == TUNED_HASH) {
      settings.put("spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold", "64MB");
    }
    if (this == SPREAD_NULLS) {
      settings.put("spark.sql.shuffle.spreadNullJoinKeys.enabled", "true");
    }
    return settings;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
