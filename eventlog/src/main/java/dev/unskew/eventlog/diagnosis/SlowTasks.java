package dev.unskew.eventlog.diagnosis;

import static dev.unskew.eventlog.diagnosis.Words.count;
import static dev.unskew.eventlog.diagnosis.Words.times;
import static dev.unskew.eventlog.model.Application.NOTICEABLE_MILLIS;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;

import dev.unskew.core.Units;
import dev.unskew.eventlog.model.Attempt;
import dev.unskew.eventlog.model.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges the tasks that finished in one stage attempt: did a few hold it up, and why? */
final class SlowTasks {
  /** What warm-up alone can cost a task. A straggler must lose more. */
  static final int WARM_UP_MILLIS = 4000;

  private static final int STRAGGLER_FACTOR = 3;

  /** Sorting makes time grow faster than data, but not this much faster. */
  private static final int MAX_TIME_OVER_DATA = 10;

  /** A typical time below this is overhead, and says little about the cost of a row. */
  private static final int OVERHEAD_MILLIS = 50;

  private final StageContext context;
  private final Attempt attempt;
  private final List<Task> tasks;
  private final Typical typical;

  /** Tasks with no input say nothing about how input turns into output. */
  private final Typical typicalWithInput;

  private final List<Task> slow;
  private final @Nullable Task heaviestFastTask;
  private final Savings savings;

  SlowTasks(StageContext context, Attempt attempt) {
    this.context = context;
    this.attempt = attempt;
    tasks = attempt.firstSuccesses();
    // A retry may run the hot partition alone; the whole stage still says what is typical.
    List<Task> peers = tasks.size() < 3 ? context.stage().results() : tasks;
    typical = Typical.of(peers);
    List<Task> withInput = peers.stream().filter(task -> task.rowsRead() > 0).toList();
    typicalWithInput = withInput.isEmpty() ? typical : Typical.of(withInput);
    slow =
        tasks.stream()
            .filter(task -> isSlow(task.millis(), typical.millis()))
            .sorted(comparingInt(Task::millis).reversed())
            .toList();
    heaviestFastTask =
        tasks.stream()
            .filter(task -> !isSlow(task.millis(), typical.millis()))
            .max(comparingDouble(typical::dataRatio))
            .orElse(null);
    savings = new Savings(tasks, context.stage().slots());
  }

  /** A cheap test that spares nearly every stage the work of finding its plan. */
  static boolean couldHaveAny(Attempt attempt, int slots) {
    List<Task> tasks = attempt.successes();
    long slowest = Spread.of(tasks, Task::millis).max();
    return slowest >= NOTICEABLE_MILLIS
        && (tasks.size() <= Math.max(2, slots / 2)
            || isSlow(slowest, Spread.typical(tasks, Task::millis)));
  }

  private static boolean isSlow(long millis, long typicalMillis) {
    return millis >= 2 * typicalMillis && millis >= typicalMillis + NOTICEABLE_MILLIS;
  }

  Optional<HotSpot> find() {
    Task slowest = Collections.max(tasks, comparingInt(Task::millis));
    Optional<HotSpot> spot;
    if (context.stage().partitions() <= 2
        && context.isCoalesced()
        && !typicalWithInput.isExplosion(slowest)) {
      // Coalescing left no typical task to compare with, and the other may be a small remainder.
      spot = loneHotPartition(slowest);
    } else {
      spot = amongSlowTasks();
    }
    return spot.or(() -> IdleSlots.find(context, attempt, slowest, savings));
  }

  private Optional<HotSpot> amongSlowTasks() {
    List<Task> heavy = new ArrayList<>();
    List<Task> stragglers = new ArrayList<>();
    for (Task task : slow) {
      (typicalWithInput.isExplosion(task) || isExplainedByInput(task) ? heavy : stragglers)
          .add(task);
    }
    if (stragglers.isEmpty() || !stragglers.getFirst().equals(slow.getFirst())) {
      return skew(heavy).or(() -> stragglers(stragglers));
    }
    if (testsPairs(slow.getFirst())) {
      return skew(Kind.EXPLOSION, slow.subList(0, 1), describePairs(slow.getFirst()));
    }
    return stragglers(stragglers).or(() -> skew(heavy));
  }

  private boolean isExplainedByInput(Task task) {
    double data = typical.dataRatio(task);
    boolean inProportion =
        task.diskSpillBytes() > 0
            || task.millis()
                <= MAX_TIME_OVER_DATA * data * Math.max(typical.millis(), OVERHEAD_MILLIS);
    // A far faster task with as much data clears the data of blame.
    boolean hasFastTwin =
        heaviestFastTask != null
            && typical.dataRatio(heaviestFastTask) >= data
            && task.millis() >= STRAGGLER_FACTOR * heaviestFastTask.millis() + NOTICEABLE_MILLIS;
    return data >= Typical.LOPSIDED && inProportion && !hasFastTwin;
  }

  /** No metric counts the pairs that a join's condition rejects, but they burn CPU in one task. */
  private boolean testsPairs(Task task) {
    if (context.pairTesters().isEmpty()
        || task.cpuMillis() < 5 * typical.cpuMillis() + NOTICEABLE_MILLIS) {
      return false;
    }
    Delay delay = Delay.of(task, slow, tasks);
    return delay != Delay.GARBAGE_COLLECTION
        && delay != Delay.SLOW_HOST
        && (task.rowsRead() >= 1.2 * typical.rows() || !Delay.isFirstOnExecutor(task, tasks));
  }

  private Optional<HotSpot> skew(List<Task> hot) {
    if (hot.isEmpty()) {
      return Optional.empty();
    }
    Task hottest = hot.getFirst();
    if (typicalWithInput.isExplosion(hottest)) {
      return skew(Kind.EXPLOSION, hot, describeOutput(hottest));
    }
    boolean shuffled = hottest.shuffleRows() >= hottest.inputRows() && hottest.shuffleBytes() > 0;
    return skew(shuffled ? context.shuffleSkew() : Kind.INPUT_SKEW, hot, describeInput(hottest));
  }

  private Optional<HotSpot> skew(Kind kind, List<Task> hot, String cause) {
    Task hottest = hot.getFirst();
    long saving = savings.ifSpread(new HashSet<>(hot)::contains, typical.millis());
    long piece = bytesOfSplitPartition(hottest);
    boolean matters;
    if (2 * piece > hottest.shuffleBytes() || context.isInLane()) {
      // The pieces of a split partition outweigh the cold tasks, but they run side by side.
      boolean asSmallAsAsked = piece > 0 && piece <= 1.5 * context.aqe().advisorySize();
      matters =
          saving >= Math.max(NOTICEABLE_MILLIS, savings.stageMillis() / 3)
              && (kind == Kind.EXPLOSION || !asSmallAsAsked);
    } else {
      // On a laptop's few slots even a dominant task costs little, yet it will on a cluster.
      matters = saving >= NOTICEABLE_MILLIS || hottest.millis() >= savings.stageMillis() / 4;
    }
    return matters
        ? Optional.of(HotSpot.of(context, attempt, kind, hot, saving, cause))
        : Optional.empty();
  }

  private long bytesOfSplitPartition(Task task) {
    return context.shuffles().stream()
        .filter(Shuffle::isSplitByAqe)
        .mapToLong(shuffle -> shuffle.bytesReadBy(attempt.sqlMetricsOf(task)))
        .sum();
  }

  private Optional<HotSpot> stragglers(List<Task> late) {
    if (late.isEmpty()) {
      return Optional.empty();
    }
    Task slowest = late.getFirst();
    long saving = savings.ifGone(new HashSet<>(late)::contains, typical.millis());
    // If half of the tasks are slow, none of them straggles.
    long median = Spread.of(tasks, Task::millis).median();
    if (slowest.millis() < STRAGGLER_FACTOR * median
        || slowest.millis() < median + WARM_UP_MILLIS
        || saving < Math.max(NOTICEABLE_MILLIS, savings.stageMillis() / 10)) {
      return Optional.empty();
    }
    String cause =
        "This is not skew: the slowest task read %s, the typical one %s. It ran on executor %s (%s)."
            .formatted(
                Words.data(slowest.rowsRead(), slowest.bytesRead()),
                Words.data(typical.rows(), Spread.typical(tasks, Task::bytesRead)),
                slowest.executor().id(),
                slowest.executor().host());
    return Optional.of(
        HotSpot.of(context, attempt, Kind.STRAGGLER, late, saving, cause)
            .delayedBy(Delay.of(slowest, late, tasks)));
  }

  private Optional<HotSpot> loneHotPartition(Task hot) {
    boolean standsOut = context.stage().partitions() == 1 || slow.contains(hot);
    if (!standsOut || !context.outgrewCoalescing(hot.shuffleBytes())) {
      return Optional.empty();
    }
    String cause =
        "The hot task read %s, more than AQE packs into a task, so it was one shuffle partition."
            .formatted(Words.data(hot.rowsRead(), hot.bytesRead()));
    long saving = savings.ifSpread(_ -> true, 0);
    return Optional.of(
        HotSpot.of(context, attempt, context.shuffleSkew(), List.of(hot), saving, cause));
  }

  private String describeInput(Task hot) {
    double rows = Typical.rowsRatio(hot.rowsRead(), typical.rows());
    boolean byRows = rows >= Typical.LOPSIDED;
    String comparison =
        (byRows ? typical.rows() : typical.bytes()) == 0
            ? "while the typical task read nothing"
            : "%s the typical task's %s"
                .formatted(
                    times(byRows ? rows : typical.dataRatio(hot)), byRows ? "rows" : "bytes");
    String spill =
        hot.diskSpillBytes() == 0 ? "" : " It spilled " + Units.bytes(hot.diskSpillBytes()) + ".";
    return "The hot task read %s, %s.%s"
        .formatted(Words.data(hot.rowsRead(), hot.bytesRead()), comparison, spill);
  }

  private String describeOutput(Task hot) {
    return "The hot task turned %s into %s; the typical task turned %s into %s."
        .formatted(
            count(hot.rowsRead(), "row"),
            Words.number(hot.outputRows()),
            Words.number(typicalWithInput.rows()),
            Words.number(typicalWithInput.outputRows()));
  }

  private String describePairs(Task hot) {
    return ("The hot task read an ordinary %s but used %s of CPU, against a typical %s. That points"
            + " to a key with many rows on both sides: the join tests every pair of them.")
        .formatted(
            count(hot.rowsRead(), "row"),
            Units.millis(hot.cpuMillis()),
            Units.millis(typical.cpuMillis()));
  }
}
