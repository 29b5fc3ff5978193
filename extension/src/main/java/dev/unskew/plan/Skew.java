package dev.unskew.plan;

import dev.unskew.load.Balance;
import dev.unskew.load.Balance.SparksTask;
import dev.unskew.load.Loads;
import dev.unskew.load.Region;
import dev.unskew.load.ShuffleInput;
import dev.unskew.load.Span;
import dev.unskew.spark.Cluster;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * A region with hot partitions.
 *
 * @param bytes each partition's size over all the inputs
 * @param sparksTasks the tasks that Spark has planned for it
 */
@SuppressWarnings("ArrayRecordComponent")
record Skew(
    SparkPlan root,
    List<ShuffleInput> inputs,
    double[] bytes,
    List<SparksTask> sparksTasks,
    Loads loads,
    Balance balance,
    Cluster cluster) {

  /** The skew in a region, if it has any. */
  static Optional<Skew> in(SparkPlan root, Cluster cluster, boolean forced) {
    List<ShuffleInput> inputs =
        Region.operators(root).filter(ShuffleInput::isRead).map(ShuffleInput::new).toList();
    int partitions = inputs.get(0).partitions();
    List<List<ShufflePartitionSpec>> specs =
        inputs.stream().map(ShuffleInput::sparksTasks).toList();
    if (inputs.stream().anyMatch(input -> input.partitions() != partitions)
        || specs.stream().anyMatch(each -> each.size() != specs.get(0).size())) {
      return Optional.empty();
    }
    double[] bytes = new double[partitions];
    for (ShuffleInput input : inputs) {
      double[] own = input.bytes();
      Arrays.setAll(bytes, p -> bytes[p] + own[p]);
    }
    Loads loads = new Loads(inputs);
    List<SparksTask> tasks = sparksTasks(specs, partitions);
    Balance balance = new Balance(loads.ofRegion(root), bytes, tasks, cluster, forced);
    return balance.hotPartitions().length == 0
        ? Optional.empty()
        : Optional.of(new Skew(root, inputs, bytes, tasks, loads, balance, cluster));
  }

  /** Where AQE has split a partition, a task's part of it is that of the side it reads most of. */
  private static List<SparksTask> sparksTasks(
      List<List<ShufflePartitionSpec>> specs, int partitions) {
    SparksTask[] tasks = new SparksTask[specs.get(0).size()];
    for (List<ShufflePartitionSpec> side : specs) {
      double[] read = new double[partitions];
      side.forEach(spec -> read[span(spec).start()] += size(spec));
      for (int i = 0; i < tasks.length; i++) {
        Span span = span(side.get(i));
        double fraction = size(side.get(i)) / read[span.start()];
        if (tasks[i] == null || fraction > tasks[i].fraction()) {
          tasks[i] = new SparksTask(span, fraction);
        }
      }
    }
    return List.of(tasks);
  }

  private static Span span(ShufflePartitionSpec spec) {
    return spec instanceof CoalescedPartitionSpec whole
        ? new Span(whole.startReducerIndex(), whole.endReducerIndex())
        : Span.of(((PartialReducerPartitionSpec) spec).reducerIndex());
  }

  private static double size(ShufflePartitionSpec spec) {
    return spec instanceof PartialReducerPartitionSpec part ? Math.max(1, part.dataSize()) : 1;
  }

  /** The input with the most bytes in these partitions. */
  ShuffleInput heaviestIn(int... partitions) {
    return inputs.stream()
        .max(
            Comparator.comparingDouble(
                input -> Arrays.stream(partitions).mapToDouble(input::bytes).sum()))
        .orElseThrow();
  }
}
