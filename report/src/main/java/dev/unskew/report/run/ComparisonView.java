package dev.unskew.report.run;

import dev.unskew.core.Measurement;
import dev.unskew.core.RowCheck;
import dev.unskew.core.Units;
import dev.unskew.core.run.Comparison;
import dev.unskew.report.Block;
import dev.unskew.report.Block.Tone;
import dev.unskew.report.TaskPlot;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;

/** Two runs side by side, with what was measured kept apart from what was simulated. */
public record ComparisonView(Comparison comparison) {

  /** The JSON form. */
  public record Json(RowCheck rows, int cores, int slots, boolean warm, Run stock, Run unskew) {}

  /** One run's figures. Only the last is simulated. */
  public record Run(
      double wallMillis,
      double cpuMillis,
      double longestTaskMillis,
      long largestReadBytes,
      long peakMemoryBytes,
      long spillBytes,
      double simulatedClusterMillis) {}

  Json json() {
    return new Json(
        comparison.rows(),
        comparison.cores(),
        comparison.slots(),
        comparison.warm(),
        figures(comparison.stock()),
        figures(comparison.unskew()));
  }

  List<Block> blocks() {
    DoubleFunction<String> bytes = value -> Units.bytes((long) value);
    int cores = comparison.cores();
    int slots = comparison.slots();
    List<Block> blocks = new ArrayList<>();
    blocks.add(
        new Block.Table(
            List.of("", "Stock Spark", "Unskew", "Gain"),
            List.of(
                row("Longest task (CPU time)", Run::longestTaskMillis, Units::millis),
                row("Largest shuffle read of a task", Run::largestReadBytes, bytes),
                row("Peak memory of a task", Run::peakMemoryBytes, bytes),
                row("Spilled to disk", Run::spillBytes, bytes),
                row("CPU time of all tasks", Run::cpuMillis, Units::millis),
                row("Wall time here, on " + cores(cores), Run::wallMillis, Units::millis),
                row(
                    "Time on " + cores(slots) + " (simulated)",
                    Run::simulatedClusterMillis,
                    Units::millis))));
    blocks.add(
        new Block.Paragraph(
            "The last line replays the measured tasks, and leaves out network, disk and scheduling."
                + (cores < slots ? " With few cores, few wait for the hot task." : "")
                + (comparison.warm() ? "" : " Stock Spark ran first, on a cold JVM."),
            Tone.MUTED));
    blocks.addAll(plots());
    RowCheck rows = comparison.rows();
    blocks.add(new Block.Paragraph(rows.detail(), rows.equal() ? Tone.GOOD : Tone.BAD));
    return blocks;
  }

  private List<Block> plots() {
    var stockStage = comparison.stock().heaviestShuffleStage();
    var unskewStage = comparison.unskew().heaviestShuffleStage();
    if (stockStage.isEmpty() || unskewStage.isEmpty()) {
      return List.of();
    }
    TaskPlot stock = TaskPlot.of("Stock", stockStage.get().cpuMillis());
    TaskPlot unskew = TaskPlot.of("Unskew", unskewStage.get().cpuMillis());
    return List.of(
        new Block.Heading("Tasks of the stage that read the most rows"),
        stock.scaledWith(unskew),
        unskew.scaledWith(stock));
  }

  private List<String> row(
      String label, ToDoubleFunction<Run> figure, DoubleFunction<String> unit) {
    double stock = figure.applyAsDouble(figures(comparison.stock()));
    double unskew = figure.applyAsDouble(figures(comparison.unskew()));
    String gain =
        stock > 0 && unskew > 0 ? String.format(Locale.ROOT, "%.1fx", stock / unskew) : "-";
    return List.of(label, unit.apply(stock), unit.apply(unskew), gain);
  }

  private Run figures(Measurement run) {
    return new Run(
        run.wallMillis(),
        run.cpuMillis(),
        run.longestTaskMillis(),
        run.largestReadBytes(),
        run.peakMemoryBytes(),
        run.spillBytes(),
        run.clusterMillis(comparison.slots()));
  }

  private static String cores(int count) {
    return count + (count == 1 ? " core" : " cores");
  }
}
