package dev.unskew.plan;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.core.Declined;
import dev.unskew.core.Reason;
import dev.unskew.core.Rule;
import dev.unskew.core.Settings;
import dev.unskew.exec.Announcement;
import dev.unskew.exec.HotLaneExec;
import dev.unskew.exec.LaneExchangeExec;
import dev.unskew.exec.LaneNode.Shape;
import dev.unskew.exec.RegroupedRDD.Piece;
import dev.unskew.lane.Context;
import dev.unskew.lane.Lane;
import dev.unskew.lane.LaneBuilder;
import dev.unskew.lane.NullBypass;
import dev.unskew.lane.Requests;
import dev.unskew.load.Balance;
import dev.unskew.load.Balance.SparksTask;
import dev.unskew.load.Region;
import dev.unskew.load.ShuffleInput;
import dev.unskew.load.Span;
import dev.unskew.spark.Plans;
import dev.unskew.window.RangeWindowExec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * The lanes that replace a skewed region: one for its cold partitions, and one for each kind of hot
 * partition. Where whole keys were promised, they end in the tasks that Spark had planned.
 */
final class Lanes {
  /** A hash table takes a few times its rows' bytes, and shares the task's memory. */
  private static final double MEMORY_PER_HASHED_BYTE = 8;

  /** Putting a hot partition back into one task pays only if so little of it is left by then. */
  private static final double MOST_GATHERED = 0.1;

  private final Skew skew;
  private final Balance balance;
  private final Needs needs;
  private final @Nullable Declined wholeKeys;
  private final Context context;
  private final List<Lane> lanes = new ArrayList<>();
  private final int[] slices;

  /** The lane and the task of each home that is whole, by its first partition. */
  private final Map<Integer, Piece> wholeHomes = new HashMap<>();

  /** Throws {@link Declined} if there is no such plan. */
  Lanes(
      Skew skew,
      Needs needs,
      @Nullable Declined wholeKeys,
      Requests requests,
      Settings settings,
      SQLConf conf) {
    this.skew = skew;
    this.balance = skew.balance();
    this.needs = needs;
    this.wholeKeys = wholeKeys;
    long joins = Region.operators(skew.root()).filter(ShuffledJoin.class::isInstance).count();
    context =
        new Context(
            settings,
            requests,
            skew.loads(),
            balance,
            needs.writesFiles(),
            skew.cluster().taskMemoryBytes(),
            skew.cluster().taskMemoryBytes() / MEMORY_PER_HASHED_BYTE / Math.max(1, joins));
    slices = new int[skew.bytes().length];
    Arrays.fill(slices, 1);
    if (wholeKeys != null && !canRestore(requests)) {
      throw wholeKeys;
    }
    addCold(wholeKeys == null ? repacked(conf) : sparksColdTasks());
    kindsOfHotPartition().forEach(partitions -> addHot(partitions, settings.force()));
    if (context.rules().stream().allMatch(Rule.SPLIT_BLOCK::equals)) {
      throw nothingToSplit();
    }
  }

  /** Restoring sorts each task again, which takes the columns that it was sorted by. */
  private boolean canRestore(Requests requests) {
    return skew.sparksTasks().stream().allMatch(task -> task.fraction() == 1)
        && (skew.root().outputOrdering().nonEmpty()
            || Region.operators(skew.root()).allMatch(each -> requests.ordersAt(each).isEmpty()));
  }

  private List<Span> repacked(SQLConf conf) {
    double largestOfSparks =
        sparksColdTasks().stream().mapToDouble(span -> span.sum(skew.bytes())).max().orElse(0);
    return balance.coldTasks(
        conf.coalesceShufflePartitionsEnabled() ? largestOfSparks : 0, needs.writesFiles());
  }

  /** Spark's own tasks, without the hot partitions. */
  private List<Span> sparksColdTasks() {
    List<Span> spans = new ArrayList<>();
    for (Span task : skew.sparksTasks().stream().map(SparksTask::span).distinct().toList()) {
      for (int start = task.start(), end = start; end <= task.end(); end++) {
        if (end == task.end() || balance.isHot(end)) {
          if (end > start) {
            spans.add(new Span(start, end));
          }
          start = end + 1;
        }
      }
    }
    return spans;
  }

  /** Partitions that are hot in the same way, and so are best served by one plan. */
  private Collection<List<Integer>> kindsOfHotPartition() {
    record Kind(ShuffleInput heaviest, List<Boolean> nullBypasses, boolean explodes) {}
    return Arrays.stream(balance.hotPartitions())
        .boxed()
        .collect(
            Collectors.groupingBy(
                p ->
                    new Kind(
                        skew.heaviestIn(p),
                        NullBypass.in(skew.root(), skew.loads(), p, balance.tasksFor(p, false)),
                        balance.explodes(p)),
                LinkedHashMap::new,
                Collectors.toList()))
        .values();
  }

  private void addCold(List<Span> spans) {
    LaneBuilder builder = new LaneBuilder(context, spans, true);
    add(
        builder.buildRegion(skew.root(), Collections.nCopies(spans.size(), 1), keepsOrder(), null),
        spans);
  }

  private void addHot(List<Integer> partitions, boolean forced) {
    List<Span> homes = partitions.stream().map(Span::of).toList();
    boolean writesSlices = needs.writesFiles() && !partitions.stream().allMatch(this::shrinks);
    List<Integer> tasks = partitions.stream().map(p -> balance.tasksFor(p, writesSlices)).toList();
    LaneBuilder builder = new LaneBuilder(context, homes, false);
    Lane lane = builder.buildRegion(skew.root(), tasks, keepsOrder(), needs.rowId());
    for (int home = 0; home < homes.size(); home++) {
      slices[partitions.get(home)] = builder.slices(home);
    }
    if (wholeKeys != null
        && !lane.isWhole()
        && !forced
        && !partitions.stream().allMatch(this::shrinks)) {
      throw wholeKeys;
    }
    add(wholeKeys == null ? lane : LaneBuilder.gathered(lane), homes);
  }

  private boolean keepsOrder() {
    return needs.order() && wholeKeys == null;
  }

  private boolean shrinks(int partition) {
    double read = skew.loads().of(skew.heaviestIn(partition).read()).rows[partition];
    return skew.loads().of(skew.root()).rows[partition] <= MOST_GATHERED * read;
  }

  private void add(Lane lane, List<Span> homes) {
    for (int home = 0; home < homes.size(); home++) {
      wholeHomes.put(homes.get(home).start(), new Piece(lanes.size(), home));
    }
    lanes.add(lane);
  }

  private Declined nothingToSplit() {
    if (wholeKeys != null) {
      return wholeKeys;
    }
    return skew.inputs().stream().anyMatch(ShuffleInput::isAggregated)
        ? new Declined(Reason.ALREADY_AGGREGATED, "Partial aggregation leaves a hot key few rows.")
        : new Declined(Reason.TOO_SMALL, "No operator here would gain from slices.");
  }

  Set<Rule> rules() {
    return context.rules();
  }

  int slices() {
    return Arrays.stream(balance.hotPartitions()).map(p -> slices[p]).sum();
  }

  double savingMillis() {
    return balance.savingMillis(
        slices, lanes.stream().mapToInt(lane -> stages(lane.plan())).max().orElse(0));
  }

  /** How many stages run one after another before this plan's own. A window's has two. */
  private static int stages(SparkPlan plan) {
    return (plan instanceof LaneExchangeExec ? 1 : plan instanceof RangeWindowExec ? 2 : 0)
        + Plans.children(plan).stream().mapToInt(Lanes::stages).max().orElse(0);
  }

  SparkPlan plan(Announcement announcement) {
    SparkPlan root = skew.root();
    List<SparkPlan> plans = lanes.stream().map(Lane::plan).toList();
    List<SortOrder> order = Plans.order(root);
    if (wholeKeys == null) {
      List<List<Piece>> tasks = everyTask();
      Shape shape = new Shape(Plans.output(root), tasks.size(), keepsOrder() ? order : List.of());
      return new HotLaneExec(root, shape, plans, tasks, announcement);
    }
    Shape shape = new Shape(Plans.output(root), root.outputPartitioning(), List.of());
    SparkPlan restored = new HotLaneExec(root, shape, plans, sparksTasks(), announcement);
    return order.isEmpty() ? restored : new SortExec(seq(order), false, restored, 0);
  }

  /** The cold tasks are the larger, so they start first. */
  private List<List<Piece>> everyTask() {
    List<List<Piece>> tasks = new ArrayList<>();
    for (int lane = 0; lane < lanes.size(); lane++) {
      for (int task = 0; task < lanes.get(lane).homes().size(); task++) {
        tasks.add(List.of(new Piece(lane, task)));
      }
    }
    return tasks;
  }

  private List<List<Piece>> sparksTasks() {
    return skew.sparksTasks().stream()
        .map(task ->
            IntStream.range(task.span().start(), task.span().end())
                .mapToObj(wholeHomes::get)
                .filter(Objects::nonNull)
                .toList())
        .toList();
  }
}
