package dev.unskew.eventlog.diagnosis;

import static dev.unskew.core.Units.bytes;

import dev.unskew.eventlog.plan.Fragment;
import dev.unskew.eventlog.plan.Join;
import dev.unskew.eventlog.plan.Partitioning;
import dev.unskew.eventlog.plan.PlanNode;
import dev.unskew.eventlog.plan.Role;
import dev.unskew.eventlog.plan.Side;
import java.util.EnumMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Retraces Spark's OptimizeSkewedJoin for one hot stage, and collects every test that it failed.
 */
final class AqeReasons {
  private final StageContext context;
  private final HotSpot spot;
  private final Site site;
  private final AqeSettings aqe;
  private final Map<AqeReason, String> reasons = new EnumMap<>(AqeReason.class);

  private AqeReasons(StageContext context, HotSpot spot, Site site) {
    this.context = context;
    this.spot = spot;
    this.site = site;
    aqe = context.aqe();
  }

  /** Each reason that applies, with its sentence. */
  static Map<AqeReason, String> of(StageContext context, HotSpot spot, Site site) {
    AqeReasons finder = new AqeReasons(context, spot, site);
    switch (spot.kind()) {
      case KEY_SKEW, EXPLOSION -> finder.checkAll();
      case INPUT_SKEW -> site.path().forEach(finder::checkUnshuffledJoin);
      case TOO_FEW_PARTITIONS -> {
        if (site.operator().role() == Role.WINDOW && site.keys().isEmpty()) {
          finder.checkAll();
        }
      }
      case STRAGGLER -> {}
    }
    return finder.reasons;
  }

  private void checkAll() {
    PlanNode operator = site.operator();
    if (!context.isAdaptive()) {
      explainWhyOff();
    }
    if (!operator.role().isJoin()) {
      add(
          AqeReason.NOT_A_JOIN,
          "AQE splits a hot partition only for a join, and this is a %s.",
          operator.name());
      return;
    }
    if (spot.kind() == Kind.EXPLOSION) {
      add(
          AqeReason.EXPLODING_JOIN,
          "AQE weighs the bytes that go into a join, not the pairs that they make.");
    }
    checkUnshuffledJoin(operator);
    if (operator.role() == Role.SHUFFLE_JOIN && !reasons.containsKey(AqeReason.STREAMING)) {
      site.join().ifPresent(this::checkShuffleJoin);
    }
  }

  private void explainWhyOff() {
    if (context.stage().query().isStreaming()) {
      add(AqeReason.STREAMING, "AQE does not run on this streaming query.");
    } else if (!context.application().isAtLeast(3, 0)) {
      add(AqeReason.AQE_OFF, "This Spark predates AQE's skew handling, which came in 3.0.");
    } else {
      add(AqeReason.AQE_OFF, "AQE was off for this query (%s).", AqeSettings.ENABLED);
    }
  }

  private void checkUnshuffledJoin(PlanNode node) {
    if (node.role() == Role.NESTED_LOOP_JOIN) {
      add(AqeReason.NON_EQUI_JOIN, "The join has no equality key, so AQE has nothing to split by.");
    } else if (node.role() == Role.BROADCAST_JOIN) {
      add(
          AqeReason.BROADCAST_STREAM,
          "The hot rows stream through a broadcast join, which AQE leaves as it is partitioned.");
    }
  }

  private void checkShuffleJoin(Join join) {
    if (!aqe.splitsJoins()) {
      add(AqeReason.SKEW_JOIN_OFF, "Skew handling was off (%s).", AqeSettings.SKEW_JOIN);
    }
    Side side = site.sideOf(join);
    if (!join.canSplit(side) && !join.canSplit(side.other())) {
      add(AqeReason.JOIN_TYPE, "AQE splits neither side of this %s join.", join.typeInWords());
    } else if (!join.canSplit(side) && spot.kind() != Kind.EXPLOSION) {
      add(
          AqeReason.WRONG_SIDE,
          "The hot side is the %s, and AQE splits only the %s side of a %s join.",
          side,
          side.other(),
          join.typeInWords());
    }
    checkInput(join, side.other());
    checkInput(join, side);
    if (!site.dependants().isEmpty() && !aqe.isForced()) {
      add(
          AqeReason.EXTRA_SHUFFLE,
          "The %s above relies on the join's partitioning, so a split would cost another shuffle, which AQE refuses.",
          site.dependants().getFirst().name());
    }
    Shuffle shuffle = site.shuffle();
    if (shuffle != null && site.hotBytes() > 0) {
      checkSizes(shuffle);
    }
    if (reasons.isEmpty() && shuffle != null) {
      eliminate(shuffle);
    }
  }

  private void checkInput(Join join, Side side) {
    PlanNode exchange = Fragment.directShuffle(join.child(side));
    if (exchange == null) {
      add(
          AqeReason.PLAN_SHAPE,
          "AQE splits a join only if both sides come straight from a shuffle, and the %s side does not.",
          side);
    } else if (Partitioning.of(exchange).origin() != Partitioning.Origin.PLANNER) {
      add(
          AqeReason.USER_REPARTITION,
          "The %s side's shuffle is the query's own repartition, which AQE must keep.",
          side);
    }
  }

  private void checkSizes(Shuffle shuffle) {
    long hot = site.hotBytes();
    if (shuffle.isSplitByAqe()) {
      if (spot.kind() != Kind.EXPLOSION) {
        add(
            AqeReason.UNSPLITTABLE_BLOCK,
            "AQE split the hot partition, but it cuts only between map tasks, and one piece still held %s.",
            bytes(hot));
      }
      return;
    }
    int mapTasks = Math.max(1, shuffle.mapTasks().size());
    int partitions = shuffle.partitioning().partitions();
    OptionalLong estimate = shuffle.estimateFor(spot.task().partition());
    if (aqe.averagesBlocks(partitions, hot / mapTasks)) {
      add(
          AqeReason.SIZES_AVERAGED,
          "With %s, Spark averages the sizes of all but huge blocks, so AQE did not see the hot one.",
          Words.count(partitions, "partition"));
    }
    // A coalesced task can hold small neighbours too, and AQE's sizes run a little high.
    long seen = reasons.containsKey(AqeReason.SIZES_AVERAGED) ? hot : estimate.orElse(hot);
    if (seen <= aqe.threshold()) {
      add(
          AqeReason.BELOW_THRESHOLD,
          "The hot partition held %s, and AQE splits only above %s.",
          bytes(seen),
          bytes(aqe.threshold()));
    }
    long others = shuffle.othersBytes(hot);
    if (hot <= aqe.factor() * others) {
      add(
          AqeReason.BELOW_FACTOR,
          "It was about %s the size of the other partitions, and AQE splits only above %s.",
          Words.times((double) hot / others),
          Words.times(aqe.factor()));
    }
    long largest = shuffle.largestMapOutput();
    if (spot.kind() != Kind.EXPLOSION
        && largest > 0
        && hot > 5 * (shuffle.totalBytes() - largest)) {
      add(
          AqeReason.UNSPLITTABLE_BLOCK,
          "AQE cuts a partition only between map tasks, and one map task wrote nearly all of it.");
    }
  }

  /** These leave no sign of their own, so they are named only when nothing else explains it. */
  private void eliminate(Shuffle shuffle) {
    if (hasBlockingJoin(site) && !aqe.isForced()) {
      add(
          AqeReason.OTHER_JOIN_BLOCKS,
          "Splitting another join of this query would cost an extra shuffle, and AQE then drops every split, this one included.");
    } else if (context
        .application()
        .lostAnExecutorBetween(shuffle.writeTime(), context.stage().submitTime())) {
      add(
          AqeReason.MAP_OUTPUT_LOST,
          "An executor was lost before AQE planned this stage, and without its map output's sizes AQE cannot cut a partition.");
    } else if (site.hotBytes() <= 1.2 * aqe.advisorySize()) {
      add(
          AqeReason.UNSPLITTABLE_BLOCK,
          "AQE packs pieces towards %s, so the hot partition made only one.",
          bytes(aqe.advisorySize()));
    } else if (site.hotBytes() <= shuffle.largestMapOutput()) {
      add(
          AqeReason.UNSPLITTABLE_BLOCK,
          "AQE cuts a partition only between map tasks, and one of them probably wrote nearly all of it.");
    } else {
      add(
          AqeReason.COST_REJECTED,
          "The join met every condition, so AQE must have judged the new plan as a whole more costly.");
    }
  }

  /** Whether another join of the query could be split only at the price of a shuffle. */
  static boolean hasBlockingJoin(Site site) {
    for (Fragment fragment : Fragment.allOf(site.fragment().plan())) {
      for (PlanNode join : fragment.nodes(Role.SHUFFLE_JOIN)) {
        if (!join.equals(site.operator())
            && join.children().stream().allMatch(child -> Fragment.directShuffle(child) != null)
            && fragment.above(join).stream().anyMatch(fragment::needsKeysTogether)) {
          return true;
        }
      }
    }
    return false;
  }

  @SuppressWarnings("AnnotateFormatMethod") // Its annotation would be a dependency of its own.
  private void add(AqeReason reason, String sentence, Object... values) {
    reasons.put(reason, sentence.formatted(values));
  }
}
