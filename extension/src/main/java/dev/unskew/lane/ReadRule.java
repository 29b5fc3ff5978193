package dev.unskew.lane;

import dev.unskew.core.Rule;
import dev.unskew.exec.LaneNode.Shape;
import dev.unskew.exec.LaneReadExec;
import dev.unskew.exec.MapRowsExec;
import dev.unskew.exec.Sieve;
import dev.unskew.load.ShuffleInput;
import dev.unskew.load.Slicer;
import dev.unskew.load.Slicer.Slice;
import dev.unskew.load.Span;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;

/** Reads a shuffle's homes, whole or in slices. No data is rewritten to cut them. */
final class ReadRule {
  // Interleaving has every task read the whole partition, so that must be quick.
  private static final int MOST_INTERLEAVED_ROWS = 50_000;
  private static final int MOST_INTERLEAVED_BLOCKS = 1000;

  private final LaneBuilder builder;
  private final Context context;

  ReadRule(LaneBuilder builder) {
    this.builder = builder;
    this.context = builder.context;
  }

  Lane apply(SparkPlan read, Demand demand) {
    ShuffleInput input = context.loads.input(read);
    List<ShufflePartitionSpec> specs = new ArrayList<>();
    List<Integer> homes = new ArrayList<>();
    List<Sieve> sieves = new ArrayList<>();
    double mostBytes = 0;
    for (int home = 0; home < builder.homes.size(); home++) {
      Span span = builder.homes.get(home);
      List<Slice> slices = slices(input, span.start(), demand.tasks().get(home));
      for (Slice slice : slices) {
        specs.add(
            slices.size() == 1
                ? ShuffleInput.whole(span)
                : new PartialReducerPartitionSpec(
                    span.start(), slice.startMap(), slice.endMap(), 0));
        homes.add(home);
        sieves.add(slice.sieve());
        // Twice its fraction, since blocks may have compressed unevenly.
        mostBytes = Math.max(mostBytes, input.mostBytes(span) * Math.min(1, 2 * slice.fraction()));
      }
    }
    SparkPlan plan = new LaneReadExec(input.stage(), specs, builder.isCold);
    if (sieves.stream().anyMatch(sieve -> sieve.shares() > 1)) {
      context.use(Rule.SPLIT_BLOCK);
      plan =
          new MapRowsExec(
              "Sieve", "", Shape.of(plan), plan, (task, rows) -> sieves.get(task).sift(rows));
    }
    return builder.counted(Lane.sliced(plan, homes, mostBytes));
  }

  private List<Slice> slices(ShuffleInput input, int partition, int wanted) {
    if (wanted == 1 || input.mapTasks() == 0) {
      return List.of(new Slice(0, 0, 1, Sieve.EVERYTHING));
    }
    boolean mayShare = !context.settings.disabledRules().contains(Rule.SPLIT_BLOCK);
    boolean isSmall =
        context.loads.of(input.read()).rows[partition] <= MOST_INTERLEAVED_ROWS
            && input.mapTasks() <= MOST_INTERLEAVED_BLOCKS;
    if (mayShare && isSmall && !context.settings.force() && context.balance.explodes(partition)) {
      return Slicer.interleaved(input.mapTasks(), wanted);
    }
    List<Slice> slices = Slicer.byMapTasks(input.blocks(partition), wanted, mayShare);
    return slices.size() == 1 && mayShare && context.settings.force()
        ? Slicer.interleaved(input.mapTasks(), wanted)
        : slices;
  }
}
