package dev.unskew.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.load.Balance.SparksTask;
import dev.unskew.spark.Cluster;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BalanceTest {
  private static final double SECOND = 1e9;
  private static final double GIGABYTE = 1e9;

  /** 200 partitions of a second and 10 MB each, but for partition 42. */
  private static Balance balance(double timesOthers, int slots) {
    Load load = new Load(200);
    Arrays.setAll(load.work, p -> SECOND * (p == 42 ? timesOthers : 1));
    Arrays.setAll(load.bytes, p -> load.work[p] / 100);
    List<SparksTask> tasks =
        IntStream.range(0, 200).mapToObj(p -> new SparksTask(Span.of(p), 1)).toList();
    return new Balance(load, load.bytes, tasks, new Cluster(slots, GIGABYTE), false);
  }

  @Test
  void evenPartitionsAreNeverHotHoweverManySlotsThereAre() {
    assertThat(balance(1, 10_000).hotPartitions()).isEmpty();
  }

  @Test
  void aPartitionIsHotOnlyWhereItExceedsASlotsShare() {
    assertThat(balance(20, 64).hotPartitions()).containsExactly(42);
    assertThat(balance(20, 4).hotPartitions()).isEmpty();
  }

  @Test
  void aPartitionThatAloneWouldSpillIsHotOnOneSlot() {
    Balance balance = balance(150, 1);

    assertThat(balance.hotPartitions()).containsExactly(42);
    assertThat(balance.tasksFor(42, false)).isGreaterThanOrEqualTo(3);
    assertThat(balance.pays(0)).isTrue();
  }

  @Test
  void aWriteGetsFewerSlices() {
    Balance balance = balance(100, 64);

    assertThat(balance.tasksFor(42, true)).isBetween(20, 23);
    assertThat(balance.tasksFor(42, false)).isBetween(40, 64);
  }

  @Test
  void coldTasksDoNotGrowWithTheHotPartition() {
    List<Span> beside = balance(20, 64).coldTasks(GIGABYTE, false);

    assertThat(beside).hasSize(100);
    assertThat(balance(200, 64).coldTasks(GIGABYTE, false)).isEqualTo(beside);
  }

  @Test
  void coldTasksCoverEveryOtherPartitionOnce() {
    List<Span> tasks = balance(100, 8).coldTasks(GIGABYTE, false);

    assertThat(tasks).hasSizeLessThan(40);
    assertThat(tasks.stream().flatMapToInt(task -> IntStream.range(task.start(), task.end())))
        .containsExactlyElementsOf(IntStream.range(0, 200).filter(p -> p != 42).boxed().toList());
  }
}
