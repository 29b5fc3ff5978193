package dev.unskew.integration.cluster;

import static dev.unskew.testing.TestSpark.session;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.unskew.integration.cluster.Faults.Fault;
import dev.unskew.testing.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;

/** Each kind of lane on a real cluster, while things go wrong. */
@Timeout(900)
class ClusterTest {
  private static final int ORDERS = 4000;
  private static final int CRASHES = Integer.getInteger("crashes", 50);

  @AutoClose private static Cluster cluster;
  private static final Map<Lane, Run> stock = new EnumMap<>(Lane.class);
  private static final List<Phase> phases = new ArrayList<>();

  /** One stage of one lane's query. */
  private record Phase(Lane lane, int stage) {}

  @BeforeAll
  static void rehearse() throws IOException {
    cluster = new Cluster();
    cluster.submit(ORDERS, Map.of());
    for (Lane lane : Lane.values()) {
      stock.put(lane, lane.stock());
      IntStream.range(0, lane.rehearse(stock.get(lane)))
          .forEach(i -> phases.add(new Phase(lane, i)));
    }
  }

  /** Every phase gets a turn; the runs that are left go to the later phases again. */
  @TestFactory
  Stream<DynamicTest> executorCrashes() {
    cluster.submit(ORDERS, Map.of());
    List<Phase> turns = phases.stream().sorted((a, b) -> b.stage - a.stage).toList();
    System.out.printf("%d crashes over %d phases%n", CRASHES, turns.size());
    return IntStream.range(0, CRASHES)
        .mapToObj(seed -> {
          Phase phase = turns.get(seed % turns.size());
          return dynamicTest(
              phase + ", seed " + seed, () -> crash(phase, new SplittableRandom(seed)));
        });
  }

  private static void crash(Phase phase, SplittableRandom random) {
    Cluster.awaitExecutors();
    Moment crash = new Moment(phase.stage, random.nextDouble(), () -> Fault.CRASH);
    phase.lane.assertSurvives(stock.get(phase.lane), random.nextBoolean(), crash);
    assertThat(crash.came()).isTrue();
  }

  @Test
  void tasksFailAtRandomUnderKryo() {
    cluster.submit(
        ORDERS, Map.of("spark.serializer", "org.apache.spark.serializer.KryoSerializer"));
    SplittableRandom random = new SplittableRandom(1);
    for (Lane lane : Lane.values()) {
      for (boolean throughFiles : List.of(false, true)) {
        lane.assertSurvives(
            stock.get(lane),
            throughFiles,
            task -> task.attempt() < 2 && random.nextInt(4) == 0 ? Fault.FAIL : Fault.NONE);
      }
    }
  }

  @Test
  void speculationRunsTasksTwice() {
    AtomicInteger copies = new AtomicInteger();
    cluster
        .submit(
            ORDERS,
            Map.of(
                "spark.speculation", "true",
                "spark.speculation.quantile", "0.1",
                "spark.speculation.multiplier", "1",
                "spark.speculation.minTaskRuntime", "10ms",
                "spark.speculation.efficiency.enabled", "false"))
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onTaskStart(SparkListenerTaskStart start) {
                copies.addAndGet(start.taskInfo().speculative() ? 1 : 0);
              }
            });
    for (Lane lane : Lane.values()) {
      lane.assertSurvives(
          stock.get(lane),
          true,
          task -> task.partition() == 1 && task.isFirstTry() ? Fault.STALL : Fault.NONE);
    }
    assertThat(copies).hasValueGreaterThan(Lane.values().length);
  }

  @Test
  void workerIsDecommissionedUnderDynamicAllocation() {
    SparkContext context =
        cluster
            .submit(
                ORDERS,
                Map.of(
                    "spark.dynamicAllocation.enabled", "true",
                    "spark.dynamicAllocation.minExecutors", "2",
                    "spark.dynamicAllocation.shuffleTracking.enabled", "true",
                    "spark.executor.cores", "2",
                    "spark.decommission.enabled", "true",
                    "spark.storage.decommission.enabled", "true",
                    "spark.storage.decommission.replicationReattemptInterval", "1s",
                    "spark.storage.decommission.shuffleBlocks.enabled", "true"))
            .sparkContext();
    for (Lane lane : List.of(Lane.PRESERVED_JOIN, Lane.WINDOWS_ABOVE_A_JOIN)) {
      Cluster.awaitExecutors();
      var before = context.getExecutorIds().toSet();
      int lastStage = (int) phases.stream().filter(phase -> phase.lane == lane).count() - 1;
      Moment notice = new Moment(lastStage - 1, 0, ClusterTest::decommission);
      lane.assertSurvives(stock.get(lane), true, notice);
      assertThat(notice.came()).isTrue();
      Cluster.await(
          "an executor to retire", () -> !before.subsetOf(context.getExecutorIds().toSet()));
    }
  }

  private static Fault decommission() {
    try {
      cluster.decommissionWorker();
      return Fault.STALL;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Test
  void cancellingInAnyPhaseStopsEveryJob() {
    SparkContext context = cluster.submit(ORDERS, Map.of()).sparkContext();
    for (Phase phase : phases) {
      String group = phase.toString();
      Set<String> groups = new HashSet<>();
      Moment cancel =
          new Moment(
              phase.stage,
              0,
              () -> {
                context.cancelJobGroupAndFutureJobs(group);
                return Fault.STALL;
              });
      context.setJobGroup(group, "to be cancelled", true);
      Run run =
          Faults.during(
              task -> {
                groups.add(task.jobGroup());
                return cancel.apply(task);
              },
              () ->
                  Run.of(
                      spark -> spark.sql(phase.lane.sql()),
                      Map.of("spark.unskew.testing.force", "true")));
      context.clearJobGroup();
      assertThat(run.failure()).as(group).hasStackTraceContaining("cancelled");
      assertThat(groups).as("the job group of every task").contains(group).doesNotContainNull();
      Cluster.await("the jobs to end", () -> context.statusTracker().getActiveJobIds().length == 0);
    }
  }

  @Test
  void thousandQueriesTwentyAtOnceLeaveNothingBehind() throws Exception {
    // Spark's own history of jobs must be full before the heap is first measured.
    cluster.submit(200, Map.of("spark.ui.retainedJobs", "20", "spark.ui.retainedStages", "20"));
    new Soak(session()).run(Integer.getInteger("soakQueries", 1000), 20);
  }
}
