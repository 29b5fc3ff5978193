package dev.unskew.runner.query;

import dev.unskew.Decisions;
import dev.unskew.core.Decision;
import dev.unskew.core.Measurement;
import dev.unskew.runner.measure.Meter;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * One measured run, with Unskew on or off.
 *
 * @param rows can be read again without running the query
 */
record Trial(Dataset<Row> rows, Measurement measurement, List<Decision> decisions) {
  private static final String ENABLED = "spark.unskew.enabled";

  /** Unskew is left off afterwards, so that it has no part in checking its own rows. */
  static Trial of(SparkSession session, boolean withUnskew, Supplier<Dataset<Row>> run) {
    long earlier = Decisions.of(session).stream().mapToLong(Decision::executionId).max().orElse(-1);
    AtomicReference<Dataset<Row>> rows = new AtomicReference<>();
    session.conf().set(ENABLED, withUnskew);
    Measurement measurement = Meter.measure(session, () -> rows.set(run.get()));
    session.conf().set(ENABLED, false);
    return new Trial(
        Objects.requireNonNull(rows.get()),
        measurement,
        Decisions.of(session).stream().filter(each -> each.executionId() > earlier).toList());
  }
}
