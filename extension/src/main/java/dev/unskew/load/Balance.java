package dev.unskew.load;

import dev.unskew.core.Slots;
import dev.unskew.spark.Cluster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Which partitions hold a stage up, and into what tasks its work should go instead. */
public final class Balance {
  private static final double MILLISECOND = 1e6;

  /** A delay shorter than this is not worth a word. */
  private static final double LEAST_DELAY = 20 * MILLISECOND;

  /** Starting a task and opening its blocks takes a few milliseconds. */
  private static final double SMALLEST_TASK = 10 * MILLISECOND;

  /** Halving a task of a grid that is shorter than this costs more in reading than it evens out. */
  private static final double SHORT_TASK = 100 * MILLISECOND;

  /**
   * What a lane costs in planning and code generation, and in scheduling for each further stage.
   */
  private static final double LANE_COST = 50 * MILLISECOND;

  private static final double STAGE_COST = 15 * MILLISECOND;
  private static final double WELL_ABOVE_FAIR = 1.25;
  private static final double WELL_ABOVE_MEDIAN = 2;
  private static final int COLD_TASKS_PER_SLOT = 2;
  private static final int SLICES_PER_SLOT = 4;
  private static final int FORCED_SLICES = 3;

  /** One of Spark's own tasks, which does {@code fraction} of these partitions' work. */
  public record SparksTask(Span span, double fraction) {}

  private final Load load;
  private final double[] inputBytes;
  private final List<SparksTask> sparksTasks;
  private final Cluster cluster;
  private final boolean forced;
  private final double[] sparksWork;
  private final double fairShare;
  private final double medianWork;
  private final BitSet hot = new BitSet();
  private final double hotWork;
  private boolean spills;

  /** {@code forced} makes the largest partition and every other one hot, whatever their size. */
  public Balance(
      Load load,
      double[] inputBytes,
      List<SparksTask> sparksTasks,
      Cluster cluster,
      boolean forced) {
    this.load = load;
    this.inputBytes = inputBytes;
    this.sparksTasks = sparksTasks;
    this.cluster = cluster;
    this.forced = forced;
    sparksWork = new double[inputBytes.length];
    Arrays.setAll(sparksWork, p -> load.work[p] + load.sparksExtraWork[p]);
    fairShare = Arrays.stream(load.work).sum() / cluster.slots();
    medianWork = median(load.work);
    if (forced) {
      forceHotPartitions();
    } else {
      findHotPartitions();
    }
    hotWork = hot.stream().mapToDouble(p -> load.work[p]).sum();
  }

  private void forceHotPartitions() {
    int largest = 0;
    for (int p = 0; p < sparksWork.length; p++) {
      largest = sparksWork[p] > sparksWork[largest] ? p : largest;
    }
    for (int p = largest % 2; p < sparksWork.length; p += 2) {
      hot.set(p, p == largest || inputBytes[p] > 0);
    }
  }

  private void findHotPartitions() {
    double sparksFairShare = Arrays.stream(sparksWork).sum() / cluster.slots();
    double sparksMedian = median(sparksWork);
    boolean neighboursFit = median(inputBytes) * WELL_ABOVE_MEDIAN < cluster.taskMemoryBytes();
    boolean heldUp = false;
    for (SparksTask task : sparksTasks) {
      for (int p = task.span().start(); p < task.span().end(); p++) {
        // AQE coalesces by bytes, so it may have put many small explosions into one task.
        double delay = explodes(p) ? task.span().sum(sparksWork) : sparksWork[p];
        spills |= neighboursFit && inputBytes[p] * task.fraction() > cluster.taskMemoryBytes();
        heldUp |=
            sparksWork[p] > WELL_ABOVE_MEDIAN * sparksMedian
                && delay > WELL_ABOVE_FAIR * sparksFairShare
                && delay - sparksFairShare > LEAST_DELAY;
      }
    }
    // Once there is a lane, partitions that are merely warm go into it too.
    for (int p = 0; (heldUp || spills) && p < sparksWork.length; p++) {
      boolean oversize = neighboursFit && inputBytes[p] > cluster.taskMemoryBytes();
      boolean warm =
          sparksWork[p] > WELL_ABOVE_MEDIAN * sparksMedian
              && sparksWork[p] > Math.max(0.75 * fairShare, 2 * SMALLEST_TASK);
      hot.set(p, oversize || warm);
    }
  }

  /** The lower median; and nothing for a lone partition, which has no neighbours to be like. */
  private static double median(double[] values) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return sorted.length == 1 ? 0 : sorted[(sorted.length - 1) / 2];
  }

  public int[] hotPartitions() {
    return hot.stream().toArray();
  }

  public boolean isHot(int partition) {
    return hot.get(partition);
  }

  /** Whether most of a partition's work is in pairs of rows, which its size does not show. */
  public boolean explodes(int partition) {
    return load.pairWork[partition] > load.work[partition] / 2;
  }

  public double hotShare() {
    double total = Arrays.stream(sparksWork).sum();
    return total == 0 ? 0 : hot.stream().mapToDouble(p -> sparksWork[p]).sum() / total;
  }

  /**
   * A few tasks for each slot make up for wrong estimates, but each task of a write makes a file.
   */
  private double taskWork(double wanted, boolean writesFiles) {
    return Math.max(SMALLEST_TASK, writesFiles ? fairShare : wanted);
  }

  /** How many tasks a hot partition should become. Together they need be no more than the slots. */
  public int tasksFor(int partition, boolean writesFiles) {
    if (forced) {
      return FORCED_SLICES;
    }
    double evenShare = hotWork / cluster.slots();
    // Pairs are counted from lower bounds, and a condition may cost far more than it seems to.
    double size =
        explodes(partition)
            ? Math.max(
                SMALLEST_TASK / 4, evenShare / (writesFiles || evenShare < SHORT_TASK ? 1 : 2))
            : Math.max(
                taskWork(fairShare / SLICES_PER_SLOT, writesFiles),
                Math.max(medianWork / 2, evenShare));
    double toFit = 2 * inputBytes[partition] / cluster.taskMemoryBytes();
    return (int) Math.ceil(Math.max(2, Math.max(load.work[partition] / size - 0.01, toFit)));
  }

  /** The cold partitions in tasks of even work, none with more bytes than Spark would allow. */
  public List<Span> coldTasks(double mostBytes, boolean writesFiles) {
    // They must fill the slots evenly by themselves, since the hot work may run in earlier stages.
    double coldShare = fairShare - hotWork / cluster.slots();
    double size = taskWork(coldShare / COLD_TASKS_PER_SLOT, writesFiles);
    List<Span> tasks = new ArrayList<>();
    for (int start = hot.nextClearBit(0); start < inputBytes.length; ) {
      int end = start + 1;
      double work = load.work[start];
      double bytes = inputBytes[start];
      while (end < inputBytes.length
          && !hot.get(end)
          && work + load.work[end] / 2 <= size
          && bytes + inputBytes[end] <= mostBytes) {
        work += load.work[end];
        bytes += inputBytes[end++];
      }
      tasks.add(new Span(start, end));
      start = hot.nextClearBit(end);
    }
    return tasks;
  }

  /**
   * How much sooner the stage would end with a lane, whose stages run one after another.
   *
   * @param slices how many tasks each partition really became; 1 if it is cold
   */
  public double savingMillis(int[] slices, int laneStages) {
    double spark =
        Slots.finishTime(
            sparksTasks.stream()
                .mapToDouble(t -> t.span().sum(sparksWork) * t.fraction())
                .toArray(),
            cluster.slots());
    double longest =
        IntStream.range(0, slices.length)
            .mapToDouble(p -> load.work[p] / slices[p])
            .max()
            .orElse(0);
    // A further stage reads the hot rows again, which is a small part of all that is done to them.
    double reading = hot.stream().mapToDouble(p -> load.work[p] - load.pairWork[p]).sum() / 5;
    double lane =
        Math.max(fairShare, longest) + laneStages * (STAGE_COST + reading / cluster.slots());
    return Math.max(0, spark - lane) / MILLISECOND;
  }

  public boolean pays(double savingMillis) {
    return forced || spills || savingMillis * MILLISECOND > Math.max(LANE_COST, fairShare / 10);
  }
}
