package dev.unskew.eventlog.diagnosis;

import static java.util.stream.Collectors.joining;

import dev.unskew.core.Decision;
import dev.unskew.eventlog.diagnosis.Finding.Advice;
import dev.unskew.eventlog.plan.Partitioning;
import dev.unskew.eventlog.plan.PlanNode;
import dev.unskew.eventlog.plan.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What to do about one finding, best first. No step may change a query's rows. */
final class Adviser {
  private final StageContext context;
  private final HotSpot spot;
  private final List<Advice> advice = new ArrayList<>();

  private Adviser(StageContext context, HotSpot spot) {
    this.context = context;
    this.spot = spot;
  }

  /** {@code site} is null for RDD code. */
  static List<Advice> advise(
      StageContext context,
      HotSpot spot,
      @Nullable Site site,
      Set<AqeReason> reasons,
      List<Decision> decisions) {
    Adviser adviser = new Adviser(context, spot);
    if (spot.delay() != null) {
      adviser.add(Words.id(spot.delay()), spot.delay().advice);
    } else if (spot.kind() == Kind.INPUT_SKEW) {
      adviser.evenInput();
    } else if (spot.kind() == Kind.TOO_FEW_PARTITIONS && !reasons.contains(AqeReason.NOT_A_JOIN)) {
      adviser.morePartitions(site);
    } else if (site == null) {
      adviser.rddKeys();
    } else {
      adviser.hotKeys(site, reasons, decisions);
    }
    return adviser.advice;
  }

  private void hotKeys(Site site, Set<AqeReason> reasons, List<Decision> decisions) {
    Coverage coverage = Coverage.of(context, site, decisions);
    if (coverage.covered()) {
      advice.add(coverage.advice());
    }
    Map<String, String> cure = AqeCure.settings(context, site, reasons);
    if (!cure.isEmpty()) {
      advice.add(settings("aqe-settings", "Let AQE split this join.", cure));
    }
    if (reasons.contains(AqeReason.COST_REJECTED) && context.aqe().hasCustomCosts()) {
      add(
          "default-costs",
          "Unset " + AqeSettings.COST_EVALUATOR + ", which is what judged the split.");
    }
    if (reasons.contains(AqeReason.USER_REPARTITION)) {
      add(
          "remove-repartition",
          "Remove the repartition before the join: the join shuffles by its keys anyway, and AQE may split that shuffle.");
    }
    if (reasons.contains(AqeReason.UNSPLITTABLE_BLOCK) && cure.isEmpty()) {
      add(
          "more-map-tasks",
          "Spread the hot rows over more map tasks, so that there is somewhere to cut: repartition(%d) on the hot side, with no columns, or read it in smaller splits."
              .formatted(taskCount(context)));
    }
    site.join().ifPresent(join -> advice.addAll(JoinAdvice.of(context, spot.kind(), site, join)));
    site.dependants().stream().filter(AqeCure::inheritsSkew).limit(1).forEach(this::operator);
    operator(site.operator());
    userShuffle(site);
    if (!site.keyColumns().isEmpty()) {
      add(
          "placeholders",
          "If the hot value of %s is a placeholder (NULL, 0, 'unknown'), keep it out of the key upstream: store those rows apart, and add their result back with UNION ALL."
              .formatted(String.join(", ", site.keyColumns())));
    }
    if (!coverage.covered()) {
      advice.add(coverage.advice());
    }
  }

  private void operator(PlanNode operator) {
    switch (operator.role()) {
      case AGGREGATE -> add("two-phase-aggregate", twoPhases(operator));
      case WINDOW ->
          add(
              "split-window",
              "Evaluate the window in ranges of its order, such as days, and combine them: a rank or a count adds the totals of the earlier ranges. A window with no order is a GROUP BY, joined back with <=>.");
      case GROUPED ->
          add(
              "split-groups",
              "Each key's rows go to one call of your function. Where its result can be merged from parts, group by the key and a hash of another column, then merge.");
      case GENERATE ->
          add(
              "spread-arrays",
              "A few rows hold huge arrays. Cut them into slices with slice(), repartition(%d), and explode the slices."
                  .formatted(taskCount(context)));
      case SORT ->
          add(
              "sort-tie-breaker",
              "Equal sort keys cannot be parted. Append a column with many values to the ORDER BY, which only settles ties.");
      default -> {}
    }
  }

  private static String twoPhases(PlanNode aggregate) {
    if (aggregate.text().contains("percentile(")) {
      return "Aggregate in two phases: count the rows of each key and value, then take percentile(value, p, count). That is exact, and small where values repeat.";
    }
    if (aggregate.text().contains("collect_set(")) {
      return "Aggregate in two phases: collect_set by the key and pmod(hash(value), 64), then flatten the sets by the key. If only their size is used, count(DISTINCT value) is enough.";
    }
    return "Aggregate in two phases: by the key and a hash of another column, then by the key. That is exact for counts, minima, maxima and integer sums; carry an average as a sum and a count.";
  }

  /** A shuffle by key that no operator needs is there only to lay out files. */
  private void userShuffle(Site site) {
    Shuffle shuffle = site.shuffle();
    if (shuffle == null
        || site.operator().role() != Role.WRITE
        || shuffle.partitioning().byRange()
        || !shuffle.isReadByKey()) {
      return;
    }
    String columns = site.keyColumns().stream().map(Adviser::identifier).collect(joining(", "));
    if (shuffle.partitioning().origin() != Partitioning.Origin.REBALANCE
        && context.application().isAtLeast(3, 2)) {
      advice.add(
          new Advice(
              "rebalance",
              "Replace the repartition before the write with REBALANCE, which AQE may split. The rows stay the same; a hot key is written as several files.",
              "SELECT /*+ REBALANCE(" + columns + ") */ ..."));
    } else {
      add(
          "spread-write",
          "Repartition by %s and a hash of another column, so that a hot key is written as several files."
              .formatted(columns));
    }
  }

  private void evenInput() {
    add(
        "even-files",
        "Some tasks read far more than others. Rewrite the input as files of even size, in a splittable format (not gzip) with small row groups; for JDBC, choose an evenly spread partitionColumn.");
    add("smaller-splits", "If the files can be split, lower spark.sql.files.maxPartitionBytes.");
    add(
        "repartition",
        "If the work after the read is what costs, repartition(%d) right after it."
            .formatted(taskCount(context)));
    add("unskew-not-covered", "Unskew and AQE act on shuffles by key, so neither helps here.");
  }

  private void morePartitions(@Nullable Site site) {
    String tasks = String.valueOf(Math.max(taskCount(context), 4 * context.stage().partitions()));
    Shuffle shuffle = site == null ? null : site.shuffle();
    if (context.stage().info().scopes().stream().anyMatch("coalesce"::equalsIgnoreCase)) {
      add(
          "repartition-not-coalesce",
          "coalesce(n) also narrows all the work before it. Use repartition(n), which does not.");
    } else if (shuffle != null
        && shuffle.partitioning().origin() == Partitioning.Origin.USER_WITH_COUNT) {
      add(
          "more-partitions",
          "The query's own repartition chose this number. Raise it to %s.".formatted(tasks));
    } else if (!context.readsShuffle()) {
      add(
          "split-input",
          "Make the input splittable: several files and no gzip, or numPartitions for JDBC. Failing that, repartition(%s) right after the read."
              .formatted(tasks));
    } else if (shuffle == null) {
      add(
          "more-partitions",
          "Pass numPartitions = %s to the operation that shuffles.".formatted(tasks));
    } else if (shuffle.partitioning().keys().isEmpty()) {
      add(
          "avoid-single-partition",
          "This operator gathers every row in one task. Reduce the rows before it, or give it a key.");
    } else if (shuffle.isCoalesced()) {
      advice.add(
          settings(
              "less-coalescing",
              "AQE merged the partitions by their bytes, but these rows are costly. Keep them apart.",
              Map.of(AqeSettings.COALESCE + "enabled", "false")));
    } else {
      advice.add(
          settings(
              "more-partitions",
              "Shuffle into more partitions.",
              Map.of("spark.sql.shuffle.partitions", tasks)));
    }
  }

  private void rddKeys() {
    add(
        "combine-first",
        "Combine each key's values before the shuffle (reduceByKey or aggregateByKey, not groupByKey). For a join, broadcast the small side, or salt the hot keys with a hash of the row.");
    add(
        "unskew-not-covered",
        "Unskew and AQE plan only SQL and DataFrames, so neither reaches this RDD code.");
  }

  private void add(String id, String text) {
    advice.add(new Advice(id, text));
  }

  static Advice settings(String id, String text, Map<String, String> settings) {
    String code =
        settings.entrySet().stream()
            .map(setting -> "--conf " + setting.getKey() + "=" + setting.getValue())
            .collect(joining("\n"));
    return new Advice(id, text, code, settings);
  }

  /** Enough tasks to keep every slot busy. */
  static int taskCount(StageContext context) {
    return 4 * context.stage().slots();
  }

  static String identifier(String column) {
    return column.matches("[A-Za-z_]\\w*") ? column : "`" + column.replace("`", "``") + "`";
  }
}
