package dev.unskew.load;

import static dev.unskew.spark.Scala.list;
import static dev.unskew.spark.Scala.orNull;

import dev.unskew.core.Decision.HotKey;
import dev.unskew.exec.LaneNode;
import dev.unskew.sample.KeyColumns;
import dev.unskew.sample.KeyName;
import dev.unskew.sample.KeySampleExec;
import dev.unskew.sample.ShuffleSample;
import dev.unskew.sample.ShuffleSample.KeyTally;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.HighlyCompressedMapStatus;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.jspecify.annotations.Nullable;

/** A finished shuffle that a stage reads, with the size of each partition before compression. */
public final class ShuffleInput {
  private static final int HOT_KEYS_NAMED = 5;
  private static final double LEAST_SHARE_NAMED = 0.0005;

  private final SparkPlan read;
  private final ShuffleQueryStageExec stage;
  private final @Nullable MapOutputStatistics statistics;
  private final @Nullable ShuffleSample sample;
  private final Collection<KeyTally> frequentKeys;
  private final double totalBytes;
  private final double totalRows;
  private final double[] bytes;

  /** {@code read} must be one that {@link #isRead} accepts. */
  public ShuffleInput(SparkPlan read) {
    this.read = read;
    stage = (ShuffleQueryStageExec) (read instanceof AQEShuffleReadExec aqe ? aqe.child() : read);
    statistics = orNull(stage.mapStats());
    sample =
        exchange().children().head() instanceof KeySampleExec tap && tap.sample().covers(mapTasks())
            ? tap.sample()
            : null;
    frequentKeys = sample == null ? List.of() : sample.frequentKeys();
    Statistics totals = stage.getRuntimeStatistics();
    totalBytes = totals.sizeInBytes().toDouble();
    totalRows = totals.rowCount().isDefined() ? totals.rowCount().get().toDouble() : 0;
    bytes = estimateBytes();
  }

  /** Whether the operator reads a shuffle partition by partition, and not map task by map task. */
  public static boolean isRead(SparkPlan plan) {
    if (plan instanceof AQEShuffleReadExec read) {
      return isRead(read.child())
          && list(read.partitionSpecs()).stream()
              .allMatch(s ->
                  s instanceof CoalescedPartitionSpec || s instanceof PartialReducerPartitionSpec);
    }
    return plan instanceof ShuffleQueryStageExec stage && stage.isMaterialized();
  }

  /** Block sizes are precise but can mislead, so the sample sets bounds to them. */
  private double[] estimateBytes() {
    double[] estimate = new double[stage.shuffle().numPartitions()];
    if (statistics != null) {
      long[] compressed = statistics.bytesByPartitionId();
      double scale = totalBytes / Math.max(1, Arrays.stream(compressed).sum());
      Arrays.setAll(estimate, p -> withinSample(p, compressed[p] * scale));
    }
    return estimate;
  }

  private double withinSample(int partition, double size) {
    if (sample == null) {
      return size;
    }
    ShuffleSample.Tally tally = sample.partition(partition);
    return size < tally.leastBytes() || size > sample.mostBytes(partition) ? tally.bytes() : size;
  }

  public SparkPlan read() {
    return read;
  }

  public ShuffleQueryStageExec stage() {
    return stage;
  }

  private SparkPlan exchange() {
    return (SparkPlan) stage.shuffle();
  }

  public int partitions() {
    return bytes.length;
  }

  public int mapTasks() {
    return statistics == null ? 0 : stage.shuffle().numMappers();
  }

  public double[] bytes() {
    return bytes.clone();
  }

  public double bytes(int partition) {
    return bytes[partition];
  }

  public double[] rows() {
    double[] rows = new double[bytes.length];
    Arrays.setAll(rows, p -> bytes[p] / Math.max(8, rowWidth(p)));
    return rows;
  }

  private double rowWidth(int partition) {
    ShuffleSample.Tally tally = sample == null ? null : sample.partition(partition);
    return tally != null && tally.leastBytes() > 0
        ? tally.bytes() / tally.rows()
        : totalBytes / Math.max(1, totalRows);
  }

  /** A size that these partitions all but surely stay under, in memory. */
  public double mostBytes(Span span) {
    if (sample == null) {
      return totalBytes;
    }
    return Math.min(
        totalBytes, IntStream.range(span.start(), span.end()).mapToDouble(sample::mostBytes).sum());
  }

  /** The least rows that each frequent key without a NULL has, by the key's hash. */
  Map<Integer, Double> keyRows() {
    Map<Integer, Double> rows = new HashMap<>();
    frequentKeys.stream()
        .filter(key -> !isNull(key))
        .forEach(key -> rows.put(key.hash(), key.leastRows()));
    return rows;
  }

  /** Each partition's rows whose key has a NULL, and so can match nothing. */
  double[] nullRows() {
    double[] rows = new double[bytes.length];
    frequentKeys.stream().filter(this::isNull).forEach(key -> rows[partitionOf(key)] += key.rows());
    return rows;
  }

  private boolean isNull(KeyTally key) {
    KeyName name = key.name();
    return name != null && name.holdsNull() && keyColumns().size() == keys().size();
  }

  private int partitionOf(KeyTally key) {
    return Math.floorMod(key.hash(), bytes.length);
  }

  private List<Expression> keys() {
    return stage.outputPartitioning() instanceof Expression partitioning
        ? list(partitioning.children())
        : List.of();
  }

  public List<Expression> keyColumns() {
    return KeyColumns.of(keys());
  }

  /** The largest keys in these partitions, with their values. */
  public List<HotKey> hotKeys(IntPredicate isHot) {
    List<HotKey> hotKeys = new ArrayList<>();
    for (KeyTally key : frequentKeys) {
      double share = isAggregated() ? key.bytes() / totalBytes : key.rows() / totalRows;
      double ofPartition = key.bytes() / bytes[partitionOf(key)];
      if (isHot.test(partitionOf(key)) && share >= LEAST_SHARE_NAMED && ofPartition >= 0.05) {
        KeyName name = key.name();
        share = Math.min(1, share);
        hotKeys.add(name == null ? new HotKey(null, null, share) : name.withShare(share));
      }
    }
    hotKeys.sort(Comparator.comparingDouble(HotKey::share).reversed());
    return List.copyOf(hotKeys.subList(0, Math.min(hotKeys.size(), HOT_KEYS_NAMED)));
  }

  /** Whether its rows are a partial aggregate's buffers. */
  public boolean isAggregated() {
    SparkPlan top = exchange().children().head();
    while (!(top instanceof BaseAggregateExec) && isWrapper(top)) {
      top = top.children().head();
    }
    return top instanceof BaseAggregateExec;
  }

  private static boolean isWrapper(SparkPlan plan) {
    return plan.children().nonEmpty()
        && (plan instanceof LaneNode
            || plan instanceof WholeStageCodegenExec
            || plan instanceof InputAdapter);
  }

  /** Whether the user asked for this shuffle, and so may rely on where it puts each key. */
  public boolean isUsers() {
    String origin = stage.shuffle().shuffleOrigin().toString();
    return !origin.equals("ENSURE_REQUIREMENTS") && !origin.startsWith("REBALANCE");
  }

  /** What each of Spark's own tasks would read. */
  public List<ShufflePartitionSpec> sparksTasks() {
    return read instanceof AQEShuffleReadExec aqe
        ? list(aqe.partitionSpecs())
        : IntStream.range(0, bytes.length).mapToObj(p -> whole(Span.of(p))).toList();
  }

  public static ShufflePartitionSpec whole(Span span) {
    return new CoalescedPartitionSpec(span.start(), span.end(), scala.Option.empty());
  }

  /** The relative sizes of what each map task wrote to a partition. */
  public double[] blocks(int partition) {
    if (statistics == null) {
      return new double[0];
    }
    MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
    MapStatus[] statuses =
        tracker.shuffleStatuses().apply(statistics.shuffleId()).withMapStatuses(MapStatus[]::clone);
    double mean = (double) statistics.bytesByPartitionId()[partition] / statuses.length;
    double[] blocks = new double[statuses.length];
    // A lost map output will be written again, and its slice will wait for that.
    Arrays.setAll(blocks, m -> statuses[m] == null ? mean : statuses[m].getSizeForBlock(partition));
    if (sample != null
        && Arrays.stream(statuses).anyMatch(HighlyCompressedMapStatus.class::isInstance)) {
      double compression = Arrays.stream(statistics.bytesByPartitionId()).sum() / totalBytes;
      sample
          .notableBlocks(partition)
          .forEach((map, size) -> blocks[map] = Math.max(blocks[map], size * compression));
    }
    return blocks;
  }
}
