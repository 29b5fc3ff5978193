package dev.unskew.bench.workloads;

import dev.unskew.core.Decision;
import dev.unskew.core.Measurement;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * One set-up's timed runs of one workload.
 *
 * @param checksum empty if its rows were not checked
 * @param plan the final plan of the last run
 * @param decisions Unskew's, in the last run
 */
record Result(
    Setup setup,
    List<Measurement> runs,
    Optional<Checksum> checksum,
    String plan,
    List<Decision> decisions) {

  double median(ToDoubleFunction<Measurement> figure) {
    double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  double clusterMillis(int slots) {
    return median(run -> run.clusterMillis(slots));
  }
}
