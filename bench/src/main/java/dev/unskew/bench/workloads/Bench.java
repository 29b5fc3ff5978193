package dev.unskew.bench.workloads;

import dev.unskew.Decisions;
import dev.unskew.core.Decision;
import dev.unskew.core.Measurement;
import dev.unskew.runner.measure.Meter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.util.QueryExecutionListener;

/** Runs workloads, under one set-up after another, in one session. */
final class Bench implements QueryExecutionListener {
  private final SparkSession spark;
  private final Tables tables;
  private volatile Optional<QueryExecution> lastExecution = Optional.empty();

  Bench(SparkSession spark, Tables tables) {
    this.spark = spark;
    this.tables = tables;
  }

  /** Warms up, by the run that checks the rows or else on a sample, and then times the runs. */
  Result measure(Workload workload, Setup setup, int runs, boolean check) {
    String sql = setup == Setup.BY_HAND ? workload.byHand().orElseThrow() : workload.query();
    return under(
        setup,
        () -> {
          if (!check) {
            tables.registerSample(workload);
            execute(sql);
          }
          tables.register(workload);
          Optional<Checksum> checksum =
              check ? Optional.of(Checksum.of(spark.sql(sql))) : Optional.empty();
          List<Measurement> measurements = new ArrayList<>();
          for (int run = 0; run < runs; run++) {
            System.gc(); // Lets Spark delete the last run's shuffle files before this one starts.
            measurements.add(Meter.measure(spark, () -> execute(sql)));
          }
          String plan = lastExecution.orElseThrow().executedPlan().treeString();
          return new Result(setup, measurements, checksum, plan, lastDecisions(setup));
        });
  }

  /** An earlier set-up that must end in the same plan and partitions as this one, if any does. */
  Optional<Setup> twinOf(Workload workload, Setup setup, List<Setup> measured) {
    tables.register(workload);
    String plan = initialPlan(workload, setup);
    boolean likeTuned =
        switch (setup) {
          case TUNED -> true;
          case TUNED_HASH -> !plan.contains("SortMergeJoin");
          case SPREAD_NULLS -> plan.equals(initialPlan(workload, Setup.TUNED));
          case DEFAULT, BY_HAND, UNSKEW -> false;
        };
    // The tuning only splits and coalesces hash partitions.
    Setup twin = plan.contains("hashpartitioning") ? Setup.TUNED : Setup.DEFAULT;
    return likeTuned && measured.contains(twin) ? Optional.of(twin) : Optional.empty();
  }

  @Override
  public void onSuccess(String action, QueryExecution execution, long nanos) {
    lastExecution = Optional.of(execution);
  }

  @Override
  public void onFailure(String action, QueryExecution execution, Exception failure) {}

  private String initialPlan(Workload workload, Setup setup) {
    return under(setup, () -> spark.sql(workload.query()).queryExecution().executedPlan())
        .treeString()
        .replaceAll("(#|id=)\\d+", "");
  }

  private List<Decision> lastDecisions(Setup setup) {
    // Spark numbers executions in one sequence, and the timed run was the latest.
    long execution = spark.sharedState().statusStore().executionsList().last().executionId();
    return setup == Setup.UNSKEW
        ? Decisions.of(spark).stream().filter(each -> each.executionId() == execution).toList()
        : List.of();
  }

  private void execute(String sql) {
    spark.sql(sql).write().format("noop").mode("overwrite").save();
  }

  private <T> T under(Setup setup, Supplier<T> work) {
    setup.settings().forEach(spark.conf()::set);
    try {
      return work.get();
    } finally {
      setup.settings().keySet().forEach(spark.conf()::unset);
    }
  }
}
