package dev.unskew.bench.workloads;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.unskew.core.Decision;
import dev.unskew.core.Measurement;
import dev.unskew.core.Units;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Prints results as Markdown: a row as soon as it is measured, and a summary at the end. */
final class Report {
  private final PrintStream out;
  private final int slots;
  private final Map<Workload, List<Result>> results = new LinkedHashMap<>();

  Report(PrintStream out, int slots) {
    this.out = out;
    this.slots = slots;
  }

  void start(String conditions) {
    out.printf(
        "%s Times are in seconds. Cluster time is simulated, on %d slots; the rest is measured.%n",
        conditions, slots);
    header(
        "Workload|Set-up|Cluster|Wall|CPU|Driver|Longest task|Peak memory|Spill|Rows|Unskew did");
  }

  void add(Workload workload, Result result) {
    results.computeIfAbsent(workload, first -> new ArrayList<>()).add(result);
    row(
        workload.name(),
        result.setup(),
        seconds(result.clusterMillis(slots)),
        seconds(result.median(Measurement::wallMillis)),
        seconds(result.median(Measurement::cpuMillis)),
        seconds(result.median(Measurement::driverMillis)),
        seconds(result.median(Measurement::longestTaskMillis)),
        Units.bytes((long) result.median(Measurement::peakMemoryBytes)),
        Units.bytes((long) result.median(Measurement::spillBytes)),
        result
            .checksum()
            .map(sum -> rowsAgree(workload) ? String.valueOf(sum.rows()) : "DIFFER")
            .orElse("not checked"),
        result.decisions().stream().map(Report::inShort).collect(joining("; ")));
  }

  void addTwin(Workload workload, Setup setup, Setup twin) {
    row(workload.name(), setup, "not run: same plan as " + twin, "", "", "", "", "", "", "", "");
  }

  /** Whether every set-up that was checked gave the same rows. */
  boolean rowsAgree() {
    return results.keySet().stream().allMatch(this::rowsAgree);
  }

  private boolean rowsAgree(Workload workload) {
    List<Result> setups = results.getOrDefault(workload, List.of());
    return setups.stream().flatMap(result -> result.checksum().stream()).distinct().count() <= 1;
  }

  /** Each stage of each set-up's last run, and its final plan. */
  void printStages() {
    results.forEach((workload, setups) -> setups.forEach(each -> printStages(workload, each)));
  }

  private void printStages(Workload workload, Result result) {
    out.printf("%n### %s, %s (milliseconds of CPU)%n", workload.name(), result.setup());
    header("Stage|Tasks|Cluster|Total|Median|Longest|Shuffle rows read|Median memory|Peak memory");
    for (Measurement.Stage stage : result.runs().get(result.runs().size() - 1).stages()) {
      Measurement alone = new Measurement(0, 0, List.of(stage));
      long[] memory =
          stage.tasks().stream().mapToLong(Measurement.Task::peakMemoryBytes).sorted().toArray();
      row(
          stage.id(),
          stage.tasks().size(),
          Math.round(alone.clusterMillis(slots)),
          Math.round(alone.cpuMillis()),
          Math.round(stage.medianCpuMillis()),
          Math.round(stage.longestCpuMillis()),
          stage.readRows(),
          Units.bytes(memory[memory.length / 2]),
          Units.bytes(alone.peakMemoryBytes()));
    }
    out.printf(
        "%n```%n%s```%n", result.plan().split("\\+- == Initial Plan", 2)[0].stripTrailing() + "\n");
  }

  /** Cluster times side by side, a table for each group of workloads. */
  void printSummary() {
    results.entrySet().stream()
        .collect(groupingBy(entry -> entry.getKey().group(), LinkedHashMap::new, toList()))
        .forEach((group, entries) ->
            printSummary(
                group,
                entries.stream().map(each -> standing(each.getKey(), each.getValue())).toList()));
  }

  private void printSummary(String group, List<Standing> standings) {
    out.printf("%n### Cluster time: %s%n", group);
    header(
        "Workload|Default|Best set-up|By hand|Unskew|Floor|Gain on default|Gain on best|Over floor");
    for (Standing each : standings) {
      row(
          each.workload(),
          seconds(each.stock()),
          seconds(each.best()) + each.bestSetup().map(setup -> " (" + setup + ")").orElse(""),
          seconds(each.byHand()),
          seconds(each.unskew()),
          seconds(each.floor()),
          times(each.gainOnDefault()),
          times(each.gainOnBest()),
          times(each.overFloor()));
    }
    row(
        "geometric mean",
        "",
        "",
        "",
        "",
        "",
        times(geometricMean(standings, Standing::gainOnDefault)),
        times(geometricMean(standings, Standing::gainOnBest)),
        times(geometricMean(standings, Standing::overFloor)));
  }

  /** A workload's cluster times; NaN for a set-up that did not run. */
  private record Standing(
      String workload,
      double stock,
      Optional<Setup> bestSetup,
      double best,
      double byHand,
      double unskew,
      double floor) {
    double gainOnDefault() {
      return stock / unskew;
    }

    double gainOnBest() {
      return best / unskew;
    }

    double overFloor() {
      return unskew / floor;
    }
  }

  private Standing standing(Workload workload, List<Result> setups) {
    List<Result> stock = setups.stream().filter(result -> result.setup().isStock()).toList();
    Optional<Result> best =
        stock.stream().min(Comparator.comparingDouble(result -> result.clusterMillis(slots)));
    double lowestCpu =
        stock.stream()
            .mapToDouble(result -> result.median(Measurement::cpuMillis))
            .min()
            .orElse(Double.NaN);
    return new Standing(
        workload.name(),
        clusterMillis(setups, Setup.DEFAULT),
        best.map(Result::setup),
        best.map(result -> result.clusterMillis(slots)).orElse(Double.NaN),
        clusterMillis(setups, Setup.BY_HAND),
        clusterMillis(setups, Setup.UNSKEW),
        lowestCpu / slots);
  }

  private double clusterMillis(List<Result> setups, Setup setup) {
    return setups.stream()
        .filter(result -> result.setup() == setup)
        .mapToDouble(result -> result.clusterMillis(slots))
        .findAny()
        .orElse(Double.NaN);
  }

  private static double geometricMean(List<Standing> standings, ToDoubleFunction<Standing> ratio) {
    return Math.exp(standings.stream().mapToDouble(ratio).map(Math::log).average().orElseThrow());
  }

  private static String inShort(Decision decision) {
    return decision.reason() == null
        ? String.join(", ", decision.rules()) + " in " + decision.slices() + " slices"
        : "declined: " + decision.reason();
  }

  private static String seconds(double millis) {
    return Double.isNaN(millis) ? "" : String.format(Locale.ROOT, "%.2f", millis / 1000);
  }

  private static String times(double ratio) {
    return Double.isNaN(ratio) ? "" : String.format(Locale.ROOT, "%.2fx", ratio);
  }

  private void header(String columns) {
    Object[] names = columns.split("\\|", -1);
    out.println();
    row(names);
    out.println("|---".repeat(names.length) + "|");
  }

  private void row(Object... cells) {
    out.println(Arrays.stream(cells).map(String::valueOf).collect(joining(" | ", "| ", " |")));
  }
}
