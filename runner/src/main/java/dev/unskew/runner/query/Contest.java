package dev.unskew.runner.query;

import dev.unskew.core.run.Comparison;
import dev.unskew.runner.Spark;
import dev.unskew.runner.measure.Rows;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The same work, done by stock Spark and then with Unskew. */
record Contest(Trial stock, Trial unskew) {

  /** An embedded Spark has few cores, so it is told to plan as the simulated cluster would. */
  static Spark planningFor(int slots, Spark spark) {
    return spark.isEmbedded() ? spark.withDefault("spark.default.parallelism", slots) : spark;
  }

  static Contest of(SparkSession session, Supplier<Dataset<Row>> run, Consumer<String> progress) {
    progress.accept("running stock Spark");
    Trial stock = Trial.of(session, false, run);
    progress.accept("running with Unskew");
    return new Contest(stock, Trial.of(session, true, run));
  }

  /** Checks the rows, and puts the two runs side by side. */
  Comparison compare(int slots, boolean warm) {
    return new Comparison(
        stock.measurement(),
        unskew.measurement(),
        Rows.compare(stock.rows(), unskew.rows()),
        cores(stock.rows().sparkSession().sparkContext()),
        slots,
        warm);
  }

  private static int cores(SparkContext context) {
    return context.maxNumConcurrentTasks(context.resourceProfileManager().defaultResourceProfile());
  }
}
