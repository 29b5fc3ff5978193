package dev.unskew.eventlog.diagnosis;

import static java.util.Comparator.comparingLong;

import dev.unskew.eventlog.plan.Fragment;
import dev.unskew.eventlog.plan.Join;
import dev.unskew.eventlog.plan.PlanNode;
import dev.unskew.eventlog.plan.PlanText;
import dev.unskew.eventlog.plan.Role;
import dev.unskew.eventlog.plan.Side;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where in its plan a stage is hot.
 *
 * @param source the exchange or scan that brought the hot task its excess
 * @param shuffle the source, if it is a shuffle
 * @param hotBytes how much of that shuffle the hot task read
 * @param operator the operator that the hot task spent its time on
 */
record Site(
    Fragment fragment,
    PlanNode source,
    @Nullable Shuffle shuffle,
    long hotBytes,
    PlanNode operator) {
  private static final String OUTPUT_ROWS = "number of output rows";

  /** Empty for RDD code. */
  static Optional<Site> of(StageContext context, HotSpot spot) {
    Fragment fragment = context.fragment();
    if (fragment == null || fragment.nodes().isEmpty()) {
      return Optional.empty();
    }
    PlanNode multiplier = spot.kind() == Kind.EXPLOSION ? multiplier(context, spot) : null;
    Predicate<PlanNode> feeds =
        node -> multiplier == null || fragment.above(node).contains(multiplier);
    Shuffle shuffle =
        context.shuffles().stream()
            .filter(candidate -> feeds.test(candidate.exchange()))
            .filter(candidate -> spot.kind() != Kind.INPUT_SKEW || !candidate.isReadByKey())
            .max(
                comparingLong(candidate -> {
                  long bytes = hotBytes(candidate, spot);
                  boolean even = spot.kind() == Kind.TOO_FEW_PARTITIONS;
                  return even ? bytes : bytes - candidate.othersBytes(bytes);
                }))
            .orElse(null);
    PlanNode source =
        shuffle != null
            ? shuffle.exchange()
            : fragment.nodes(Role.SCAN).stream()
                .filter(feeds)
                .max(comparingLong(scan -> outputRows(scan, spot)))
                .orElse(fragment.nodes().getLast());
    PlanNode operator =
        multiplier != null ? multiplier : shuffle == null ? source : consumer(fragment, source);
    long hotBytes = shuffle == null ? 0 : hotBytes(shuffle, spot);
    return Optional.of(new Site(fragment, source, shuffle, hotBytes, operator));
  }

  private static long hotBytes(Shuffle shuffle, HotSpot spot) {
    if (spot.metrics().size() > 0) {
      return shuffle.bytesReadBy(spot.metrics());
    }
    long whole = spot.task().bytesRead() == null ? Long.MAX_VALUE : spot.task().bytesRead();
    long unread = spot.task().finished() ? shuffle.totalBytes() : shuffle.unreadBytes();
    return spot.task().sizedBy() == Finding.Basis.REMAINDER
        ? Math.min(whole, unread)
        : shuffle.estimateFor(spot.task().partition()).orElse(Math.min(whole, unread));
  }

  /** The first operator whose output is near the hot task's peak; later ones only pass it on. */
  private static @Nullable PlanNode multiplier(StageContext context, HotSpot spot) {
    List<PlanNode> candidates = context.multipliers().reversed();
    long peak = candidates.stream().mapToLong(node -> outputRows(node, spot)).max().orElse(0);
    long read = spot.task().rowsRead() == null ? 0 : spot.task().rowsRead();
    if (peak < 2 * read && !context.pairTesters().isEmpty()) {
      return context.pairTesters().getLast();
    }
    return candidates.stream()
        .filter(node -> 2 * outputRows(node, spot) >= peak)
        .findFirst()
        .orElse(null);
  }

  private static long outputRows(PlanNode node, HotSpot spot) {
    return spot.metrics().valueOf(node.metric(OUTPUT_ROWS));
  }

  /** The operator that the shuffle was made for, or else the first that works on its rows. */
  private static PlanNode consumer(Fragment fragment, PlanNode exchange) {
    List<PlanNode> path = fragment.above(exchange);
    List<Predicate<PlanNode>> preferences =
        List.of(
            fragment::needsKeysTogether,
            node -> node.role().isJoin(),
            node -> node.role() == Role.SORT && node.details().contains("], true"),
            node -> node.role() == Role.WRITE,
            node -> node.role() != Role.WRAPPER && node.role() != Role.SHUFFLE_READ);
    return preferences.stream()
        .flatMap(preference -> path.stream().filter(preference))
        .findFirst()
        .orElse(exchange);
  }

  /** The operators that the hot rows flow through. */
  List<PlanNode> path() {
    return fragment.above(source);
  }

  /** The hot operator, if it is a join. */
  Optional<Join> join() {
    return operator.role().isJoin() && operator.children().size() == 2
        ? Optional.of(Join.of(operator))
        : Optional.empty();
  }

  /** The side of {@code join} that the hot rows come from. */
  Side sideOf(Join join) {
    PlanNode left = join.child(Side.LEFT);
    return left.equals(source) || path().contains(left) ? Side.LEFT : Side.RIGHT;
  }

  List<String> keys() {
    return join()
        .map(join -> join.keys(sideOf(join)))
        .orElse(
            shuffle == null || !shuffle.isReadByKey() ? List.of() : shuffle.partitioning().keys());
  }

  List<String> keyColumns() {
    return PlanText.columns(keys());
  }

  /** The operators after the hot one that rely on its partitioning. */
  List<PlanNode> dependants() {
    return fragment.above(operator).stream().filter(fragment::needsKeysTogether).toList();
  }
}
