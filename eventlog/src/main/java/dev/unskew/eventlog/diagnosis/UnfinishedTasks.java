package dev.unskew.eventlog.diagnosis;

import static dev.unskew.eventlog.model.Application.NOTICEABLE_MILLIS;
import static java.util.Comparator.comparingInt;

import dev.unskew.core.Units;
import dev.unskew.eventlog.diagnosis.Finding.Basis;
import dev.unskew.eventlog.diagnosis.Finding.HotTask;
import dev.unskew.eventlog.model.Attempt;
import dev.unskew.eventlog.model.Failure;
import dev.unskew.eventlog.model.SqlMetrics;
import dev.unskew.eventlog.model.Stage;
import dev.unskew.eventlog.model.Task;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Judges the partitions that never finished: they died, were killed, or outlast the log. Such a
 * task reports no metrics, so it is sized from what the others left behind.
 */
final class UnfinishedTasks {
  /** One partition's attempts, across every retry of the stage. */
  private static final class Suspect {
    final int partition;
    final Set<String> executorsKilled = new HashSet<>();
    int deaths;
    boolean running;
    long firstLaunch = Long.MAX_VALUE;
    long lastSeen;
    long longestMillis;
    long partialBytes;

    Suspect(int partition) {
      this.partition = partition;
    }

    void ran(long launchTime, long millis) {
      firstLaunch = Math.min(firstLaunch, launchTime);
      lastSeen = Math.max(lastSeen, launchTime + millis);
      longestMillis = Math.max(longestMillis, millis);
    }
  }

  private record Size(long bytes, @Nullable Long rows, Basis basis) {}

  private final StageContext context;
  private final Stage stage;
  private final List<Task> finished;
  private final List<Task> mapTasks;
  private final Map<Integer, Suspect> suspects = new HashMap<>();

  UnfinishedTasks(StageContext context) {
    this.context = context;
    stage = context.stage();
    finished = stage.results();
    mapTasks = context.mapTasks();
    for (Attempt attempt : stage.attempts()) {
      attempt.failures().forEach(this::add);
      for (Attempt.Running task : attempt.running()) {
        Suspect suspect = suspects.computeIfAbsent(task.partition(), Suspect::new);
        suspect.ran(task.launchTime(), context.application().lastTime() - task.launchTime());
        suspect.running = true;
      }
    }
    suspects.keySet().removeIf(stage::isFinished);
  }

  private void add(Failure failure) {
    if (!failure.isFatal() && failure.cause() != Failure.Cause.KILLED) {
      return;
    }
    Task task = failure.task();
    Suspect suspect = suspects.computeIfAbsent(task.partition(), Suspect::new);
    suspect.ran(task.launchTime(), task.wallMillis());
    suspect.partialBytes = Math.max(suspect.partialBytes, task.shuffleBytes());
    if (failure.isFatal()) {
      suspect.deaths++;
      suspect.executorsKilled.add(task.executor().id());
    }
  }

  Optional<HotSpot> find() {
    if (suspects.isEmpty()) {
      return Optional.empty();
    }
    // An executor takes innocent tasks with it, but they are not there every time.
    Suspect prime =
        Collections.max(
            suspects.values(),
            comparingInt((Suspect suspect) -> suspect.deaths)
                .thenComparingLong(suspect -> estimate(suspect.partition).orElse(0))
                .thenComparingLong(suspect -> suspect.longestMillis));
    int alike =
        (int)
            suspects.values().stream()
                .filter(other -> other.deaths == prime.deaths)
                .filter(other -> other.longestMillis >= prime.longestMillis / 2)
                .count();
    Size size = size(prime, alike);
    return Optional.ofNullable(kind(prime, alike, size)).map(kind -> spot(kind, prime, size));
  }

  private @Nullable Kind kind(Suspect prime, int alike, @Nullable Size size) {
    long typicalMillis = Spread.typical(finished, Task::millis);
    if (size != null && isLopsided(size.bytes())) {
      double ratio = Typical.bytesRatio(size.bytes(), typicalBytes(size.bytes()));
      // A log that stops while the task runs does not say for how long it did.
      double millis =
          Math.max((double) prime.longestMillis, prime.running ? ratio * typicalMillis : 0);
      boolean matters = prime.deaths > 0 || millis >= typicalMillis + NOTICEABLE_MILLIS;
      return matters ? context.shuffleSkew() : null;
    }
    boolean repeated = prime.executorsKilled.size() > 1;
    if (stage.partitions() == 1 && prime.deaths > 0) {
      boolean bulky = size != null && size.bytes() >= AqeSettings.MIB;
      return context.readsShuffle() && bulky ? Kind.TOO_FEW_PARTITIONS : null;
    }
    if (!repeated) {
      return null;
    }
    if (alike > finished.size()) {
      // Every task dies. With no size to blame, that may as well be a fault in the code.
      return size != null && size.bytes() >= 256 * AqeSettings.MIB ? Kind.TOO_FEW_PARTITIONS : null;
    }
    if (size == null && context.readsShuffle()) {
      return context.shuffleSkew();
    }
    return context.multipliers().isEmpty() ? null : Kind.EXPLOSION;
  }

  private boolean isLopsided(long bytes) {
    if (context.isCoalesced() && stage.partitions() <= 2) {
      return context.outgrewCoalescing(bytes);
    }
    return stage.partitions() > 1
        && Typical.bytesRatio(bytes, typicalBytes(bytes)) >= Typical.LOPSIDED;
  }

  /** The first tasks to finish are the smallest, so the mean of all the others counts too. */
  private long typicalBytes(long hotBytes) {
    long mean = (totalBytes() - hotBytes) / Math.max(1, stage.partitions() - 1);
    return 2 * finished.size() >= stage.partitions()
        ? Spread.typical(finished, Task::shuffleBytes)
        : mean;
  }

  private long totalBytes() {
    return Spread.sum(mapTasks, Task::writtenBytes);
  }

  private @Nullable Size size(Suspect prime, int alike) {
    int unfinished = stage.partitions() - finished.size();
    boolean canSubtract =
        totalBytes() > 0
            && finished.size() >= unfinished - alike
            && context.shuffles().stream().noneMatch(Shuffle::isSplitByAqe);
    OptionalLong estimate = estimate(prime.partition);
    if (canSubtract && (unfinished == 1 || estimate.isEmpty())) {
      long bytes = remainder(Task::writtenBytes, Task::shuffleBytes, unfinished, alike);
      long rows = remainder(Task::writtenRows, Task::shuffleRows, unfinished, alike);
      if (bytes >= prime.partialBytes) {
        return new Size(bytes, rows > 0 ? rows : null, Basis.REMAINDER);
      }
    } else if (estimate.orElse(0) > prime.partialBytes) {
      return new Size(estimate.orElse(0), null, Basis.AQE_ESTIMATE);
    }
    return prime.partialBytes > 0
        ? new Size(prime.partialBytes, null, Basis.PARTIAL_METRICS)
        : null;
  }

  /** What was written and never read, less a typical share for each bystander. */
  private long remainder(
      ToLongFunction<Task> written, ToLongFunction<Task> read, int unfinished, int alike) {
    long unread = Spread.sum(mapTasks, written) - Spread.sum(finished, read);
    return Math.max(0, unread - (unfinished - alike) * Spread.typical(finished, read)) / alike;
  }

  private OptionalLong estimate(int partition) {
    long bytes = 0;
    for (Shuffle shuffle : context.shuffles()) {
      OptionalLong estimate = shuffle.estimateFor(partition);
      if (estimate.isEmpty()
          || context.aqe().averagesBlocks(shuffle.partitioning().partitions(), 0)) {
        return OptionalLong.empty();
      }
      bytes += estimate.getAsLong();
    }
    return bytes > 0 ? OptionalLong.of(bytes) : OptionalLong.empty();
  }

  private HotSpot spot(Kind kind, Suspect prime, @Nullable Size size) {
    HotTask task =
        size == null
            ? new HotTask(
                prime.partition, false, prime.longestMillis, null, null, null, Basis.UNKNOWN)
            : new HotTask(
                prime.partition,
                false,
                prime.longestMillis,
                size.rows(),
                size.bytes(),
                share(size),
                size.basis());
    Attempt fullest =
        Collections.max(stage.attempts(), comparingInt(attempt -> attempt.successes().size()));
    long lost = prime.lastSeen - prime.firstLaunch - Spread.typical(finished, Task::millis);
    return new HotSpot(
        kind, fullest, task, SqlMetrics.NONE, 1, Math.max(0, lost), cause(kind, size), null);
  }

  private @Nullable Double share(Size size) {
    long rows = size.rows() == null ? 0 : size.rows();
    double share =
        Math.max(
            Shares.of(size.bytes(), totalBytes()),
            Shares.of(rows, Spread.sum(mapTasks, Task::writtenRows)));
    return share > 0 ? share : null;
  }

  private String cause(Kind kind, @Nullable Size size) {
    if (size == null) {
      return kind == Kind.EXPLOSION
          ? "Only this partition fails, and the stage multiplies rows, so an explosion is likely."
          : "Only this partition fails, which points to its data. The log does not hold its size.";
    }
    String held =
        "The hot task left no metrics. Going by %s, its partition holds about %s"
            .formatted(
                size.basis().inWords,
                Words.data(size.rows() == null ? 0 : size.rows(), size.bytes()));
    return switch (kind) {
      case EXPLOSION ->
          held + ", like the others. The stage multiplies rows, so an explosion is likely.";
      case TOO_FEW_PARTITIONS ->
          held + ", and the stage has only " + Words.count(stage.partitions(), "task") + ".";
      case KEY_SKEW, INPUT_SKEW, STRAGGLER ->
          stage.partitions() == 1
              ? held + "."
              : held + "; a typical one holds " + Units.bytes(typicalBytes(size.bytes())) + ".";
    };
  }
}
