package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.model.Application;
import dev.unskew.eventlog.plan.PlanNode;
import dev.unskew.eventlog.plan.Role;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Works out the settings under which AQE would split a hot join, if there are any. */
final class AqeCure {
  private static final long MIN_PIECE_BYTES = 64 << 10;
  private static final int MIN_PIECES = 8;

  private AqeCure() {}

  /** Empty unless they remove every one of the {@code reasons}. */
  static Map<String, String> settings(StageContext context, Site site, Set<AqeReason> reasons) {
    Shuffle shuffle = site.shuffle();
    Application spark = context.application();
    if (shuffle == null
        || reasons.isEmpty()
        || context.aqe().hasCustomCosts()
        || site.hotBytes() < 4 * MIN_PIECE_BYTES
        || !spark.isAtLeast(3, site.operator().name().contains("Hash") ? 2 : 0)) {
      return Map.of();
    }
    AqeSettings aqe = context.aqe();
    long hot = site.hotBytes();
    if (!reasons.stream().allMatch(reason -> isCurable(reason, spark, shuffle, hot))) {
      return Map.of();
    }
    Map<String, String> settings = new LinkedHashMap<>();
    for (AqeReason reason : reasons) {
      switch (reason) {
        case AQE_OFF -> settings.put(AqeSettings.ENABLED, "true");
        case SKEW_JOIN_OFF -> settings.put(AqeSettings.SKEW_JOIN, "true");
        case SIZES_AVERAGED -> settings.put(AqeSettings.ACCURATE_BLOCKS, "5");
        case BELOW_FACTOR -> settings.put(AqeSettings.FACTOR, "2");
        default -> {}
      }
    }
    boolean force =
        reasons.contains(AqeReason.EXTRA_SHUFFLE)
            || reasons.contains(AqeReason.COST_REJECTED)
            || AqeReasons.hasBlockingJoin(site);
    if (force && !aqe.isForced()) {
      if (!spark.isAtLeast(3, 3) || site.dependants().stream().anyMatch(AqeCure::inheritsSkew)) {
        return Map.of();
      }
      settings.put(AqeSettings.FORCE, "true");
    }
    // Well under today's size, so that the cure outlasts a smaller day.
    if (aqe.threshold() > hot / 2) {
      settings.put(AqeSettings.THRESHOLD, size(hot / 4));
    }
    long piece = hot / Math.max(MIN_PIECES, context.stage().slots());
    if (aqe.advisorySize() > 2 * piece) {
      settings.put(AqeSettings.ADVISORY_SIZE, size(piece));
    }
    return Collections.unmodifiableMap(settings);
  }

  private static boolean isCurable(AqeReason reason, Application spark, Shuffle shuffle, long hot) {
    return switch (reason) {
      case AQE_OFF,
          SKEW_JOIN_OFF,
          BELOW_THRESHOLD,
          EXTRA_SHUFFLE,
          OTHER_JOIN_BLOCKS,
          COST_REJECTED ->
          true;
      case SIZES_AVERAGED -> spark.isAtLeast(3, 3);
      case BELOW_FACTOR -> hot > 2.5 * shuffle.othersBytes(hot);
      case UNSPLITTABLE_BLOCK -> !shuffle.isSplitByAqe() && hot > 2 * shuffle.largestMapOutput();
      case STREAMING,
          NOT_A_JOIN,
          NON_EQUI_JOIN,
          BROADCAST_STREAM,
          WRONG_SIDE,
          JOIN_TYPE,
          PLAN_SHAPE,
          USER_REPARTITION,
          EXPLODING_JOIN,
          MAP_OUTPUT_LOST ->
          false;
    };
  }

  /** Whether the operator would still get all of the hot rows, after one more shuffle. */
  static boolean inheritsSkew(PlanNode operator) {
    return operator.role() == Role.WINDOW
        || operator.role() == Role.GROUPED
        || (operator.role() == Role.AGGREGATE && keepsItsRows(operator));
  }

  /** Whether an aggregate's buffer grows with its input. */
  static boolean keepsItsRows(PlanNode aggregate) {
    return aggregate
        .text()
        .matches("(?s).*[\\[ _](collect_list|collect_set|percentile|mode|listagg)\\(.*");
  }

  private static String size(long bytes) {
    long rounded = Long.highestOneBit(Math.max(bytes, MIN_PIECE_BYTES));
    return rounded >= AqeSettings.MIB ? rounded / AqeSettings.MIB + "MB" : rounded / 1024 + "KB";
  }
}
