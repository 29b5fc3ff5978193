package dev.unskew.eventlog.diagnosis;

import dev.unskew.core.Units;
import dev.unskew.eventlog.diagnosis.Finding.Advice;
import dev.unskew.eventlog.plan.Fragment;
import dev.unskew.eventlog.plan.Join;
import dev.unskew.eventlog.plan.Partitioning;
import dev.unskew.eventlog.plan.PlanNode;
import dev.unskew.eventlog.plan.PlanText;
import dev.unskew.eventlog.plan.Role;
import dev.unskew.eventlog.plan.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The rewrites of a hot join that keep its rows. Which are safe depends on its type and side. */
final class JoinAdvice {
  /** What default executors and drivers hold with ease; Spark's own cap is 8 GiB. */
  private static final long MAX_BROADCAST_BYTES = 256 * AqeSettings.MIB;

  private final StageContext context;
  private final Site site;
  private final Join join;
  private final Side hot;
  private final String keys;
  private final List<Advice> advice = new ArrayList<>();

  private JoinAdvice(StageContext context, Site site, Join join) {
    this.context = context;
    this.site = site;
    this.join = join;
    hot = site.sideOf(join);
    keys = String.join(", ", site.keyColumns());
  }

  static List<Advice> of(StageContext context, Kind kind, Site site, Join join) {
    JoinAdvice adviser = new JoinAdvice(context, site, join);
    if (join.node().role() == Role.SHUFFLE_JOIN) {
      adviser.adviseShuffled(kind);
    } else {
      adviser.advice.add(
          new Advice(
              "spread-stream",
              "Spread the streamed side over more tasks before the join: repartition(%d) on it, with no columns."
                  .formatted(Adviser.taskCount(context))));
    }
    if (kind == Kind.EXPLOSION) {
      adviser.advice.add(
          new Advice(
              "check-duplicates",
              "Check that the query means to pair all these rows. If it does not, a join condition"
                  + " is missing or a side has duplicates: a fault in the result, not in its speed."));
    }
    return adviser.advice;
  }

  private void adviseShuffled(Kind kind) {
    // A window on the same key gathers the hot rows again, however the join was run.
    boolean regathered = site.dependants().stream().anyMatch(AqeCure::inheritsSkew);
    if (!regathered && !context.stage().query().isStreaming()) {
      broadcast();
    }
    nullKeys();
    if (regathered || context.stage().query().isStreaming()) {
      return;
    }
    if (join.canSplit(hot) || (kind == Kind.EXPLOSION && join.canSplit(hot.other()))) {
      salt(join.canSplit(hot) ? hot : hot.other());
    } else {
      advice.add(
          new Advice(
              "split-hot-keys",
              ("Split both sides by whether %s is a hot key (test with <=>, so that NULLs land in"
                      + " exactly one half), join each half, and UNION ALL. In the hot half, a key"
                      + " that both sides have is an inner join, which can be broadcast or salted."
                      + " Do not salt this join as it is: that repeats unmatched rows.")
                  .formatted(keys)));
    }
  }

  private void broadcast() {
    Side light = hot.other();
    PlanNode exchange = Fragment.directShuffle(join.child(light));
    boolean userShuffle =
        site.shuffle() != null
            && site.shuffle().partitioning().origin() != Partitioning.Origin.PLANNER;
    // With one map task, the hot rows would stay together in the scan.
    boolean oneWriter = site.shuffle() != null && site.shuffle().mapTasks().size() == 1;
    if (!join.canBroadcast(light) || userShuffle || oneWriter) {
      return;
    }
    for (Shuffle shuffle : context.shuffles()) {
      long bytes = shuffle.uncompressedBytes();
      if (shuffle.exchange().equals(exchange) && bytes > 0 && bytes <= MAX_BROADCAST_BYTES) {
        advice.add(
            new Advice(
                "broadcast",
                "Broadcast the %s side, which is only %s, so that the hot side needs no shuffle."
                    .formatted(light, Units.bytes(bytes)),
                "SELECT /*+ BROADCAST(%s_side) */ ...   -- or broadcast(df)".formatted(light)));
        return;
      }
    }
  }

  private void nullKeys() {
    List<String> hotKeys = join.keys(hot);
    if (join.matchesNulls()
        || hotKeys.isEmpty()
        || !hotKeys.stream().allMatch(PlanText::isColumn)) {
      return;
    }
    if (join.dropsUnmatched(hot)) {
      if (!filtersNulls(join.child(hot))) {
        advice.add(
            new Advice(
                "filter-null-keys",
                "If the hot key is NULL, drop those rows from the %s side just before the join: they match nothing, and this %s join does not keep them."
                    .formatted(hot, join.typeInWords()),
                site.keyColumns().stream()
                    .map(column -> Adviser.identifier(column) + " IS NOT NULL")
                    .collect(Collectors.joining(" AND ", "WHERE ", ""))));
      }
    } else if (join.type().endsWith("Outer") || join.type().equals("LeftAnti")) {
      String text =
          "If the hot key is NULL, those rows match nothing, but this %s join keeps them"
              .formatted(join.typeInWords());
      advice.add(
          context.application().isAtLeast(4, 3) && site.dependants().isEmpty()
              ? Adviser.settings(
                  "spread-null-keys",
                  text + ". Have Spark scatter them.",
                  Map.of("spark.sql.shuffle.spreadNullJoinKeys.enabled", "true"))
              : new Advice(
                  "bypass-null-keys",
                  text + ": lead them around the join, and add them back with UNION ALL."));
    }
  }

  /** Spark usually adds the filter itself, and then NULL cannot be the hot key. */
  private static boolean filtersNulls(PlanNode side) {
    return side.subtree().stream()
        .anyMatch(node -> node.name().equals("Filter") && node.text().contains("isnotnull("));
  }

  private void salt(Side side) {
    int salts = Math.clamp(context.stage().slots(), 8, 256);
    advice.add(
        new Advice(
            "salt",
            ("Salt the hot keys: give their %s rows a salt from another column, copy their %s rows"
                    + " once for each salt, and join on %s and the salt. Never use rand(): a retried"
                    + " task would lose or repeat rows.")
                .formatted(side, side.other(), keys),
            """
            %-6s IF(is_hot, pmod(xxhash64(unique_column), %d), 0) AS salt
            %-6s explode(sequence(0, IF(is_hot, %d, 0))) AS salt\
            """
                .formatted(side + ":", salts, side.other() + ":", salts - 1)));
  }
}
