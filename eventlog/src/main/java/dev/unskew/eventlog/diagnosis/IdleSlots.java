package dev.unskew.eventlog.diagnosis;

import static dev.unskew.eventlog.diagnosis.Words.count;
import static dev.unskew.eventlog.model.Application.NOTICEABLE_MILLIS;

import dev.unskew.eventlog.model.Attempt;
import dev.unskew.eventlog.model.Task;
import dev.unskew.eventlog.plan.Partitioning;
import dev.unskew.eventlog.plan.Role;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Judges a stage whose tasks are even, but too few to use the cluster. */
final class IdleSlots {
  private static final int A_FEW = 4;
  private static final Set<Role> WRITING =
      Set.of(Role.WRAPPER, Role.SHUFFLE, Role.SHUFFLE_READ, Role.SORT, Role.WRITE);

  private IdleSlots() {}

  static Optional<HotSpot> find(
      StageContext context, Attempt attempt, Task slowest, Savings savings) {
    int partitions = context.stage().partitions();
    int slots = context.stage().slots();
    long saving = savings.ifSpread(_ -> true, 0);
    // Most jobs have stages that are narrower than the cluster, at no cost worth reading about.
    boolean matters = partitions <= A_FEW || saving >= context.application().millis() / 10;
    long least = context.readsShuffle() ? NOTICEABLE_MILLIS : SlowTasks.WARM_UP_MILLIS;
    if (2 * partitions > slots
        || saving < least
        || !matters
        || !isBulky(slowest)
        || setsFileCount(context)
        || context.isInLane()) {
      return Optional.empty();
    }
    String cause =
        "The stage had %s for %s, so %s stood idle. The slowest task read %s."
            .formatted(
                count(partitions, "task"),
                count(slots, "slot"),
                Words.number(slots - partitions),
                Words.data(slowest.rowsRead(), slowest.bytesRead()));
    return Optional.of(
        HotSpot.of(context, attempt, Kind.TOO_FEW_PARTITIONS, List.of(slowest), saving, cause));
  }

  /** A small table in one task is slow only through start-up, which more tasks would not cure. */
  private static boolean isBulky(Task task) {
    return task.shuffleRows() >= 50_000
        || task.shuffleBytes() >= 8 * AqeSettings.MIB
        || task.inputRows() >= 1_000_000
        || task.inputBytes() >= 128 * AqeSettings.MIB;
  }

  /** Whether the stage only writes, into as many files as the user asked for. */
  private static boolean setsFileCount(StageContext context) {
    if (context.fragment() == null) {
      List<String> scopes = context.stage().info().scopes();
      return scopes.contains("repartition")
          && scopes.stream().anyMatch(name -> name.startsWith("saveAs"));
    }
    return context.fragment().nodes().stream().allMatch(node -> WRITING.contains(node.role()))
        && context.shuffles().stream()
            .anyMatch(
                shuffle -> shuffle.partitioning().origin() == Partitioning.Origin.USER_WITH_COUNT);
  }
}
