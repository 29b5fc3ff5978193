package dev.unskew.runner.query;

import static org.apache.spark.sql.functions.col;

import dev.unskew.Decisions;
import dev.unskew.core.Decision;
import dev.unskew.core.run.Comparison;
import dev.unskew.core.run.Preview;
import dev.unskew.core.run.RunResult;
import dev.unskew.library.Cells;
import dev.unskew.runner.Spark;
import dev.unskew.runner.files.Destination;
import dev.unskew.runner.files.TableReader;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * Runs a script on files.
 *
 * @param tables each view's name and path
 * @param destination null to show the rows instead of saving them
 */
public record QueryRun(
    Script script,
    Map<String, String> tables,
    TableReader reader,
    @Nullable Destination destination,
    int rowsShown) {

  /** A run shorter than this mostly measures a cold JVM, so it is repeated. */
  private static final double WARM_MILLIS = 30_000;

  public RunResult run(Spark spark) {
    return spark.run(session -> {
      if (destination != null) {
        script.requireQuery(session, "--write saves its rows");
      }
      Dataset<Row> query = prepare(session);
      // Under a limit, Spark would run only a part of the query.
      Preview preview = deliver(destination == null ? query.localCheckpoint() : query);
      return result(preview, Decisions.of(session), null);
    });
  }

  /** Runs stock Spark too. Rows that differ from its rows are neither shown nor saved. */
  public RunResult compare(Spark spark, int slots, Consumer<String> progress) {
    return Contest.planningFor(slots, spark)
        .run(session -> {
          script.requireQuery(session, "--compare runs it more than once");
          prepare(session);
          Supplier<Dataset<Row>> run = () -> script.result(session).localCheckpoint();
          Contest contest = Contest.of(session, run, progress);
          boolean repeated = contest.stock().measurement().wallMillis() < WARM_MILLIS;
          if (repeated) {
            contest = Contest.of(session, run, step -> progress.accept(step + " again, warm"));
          }
          Comparison comparison = contest.compare(slots, repeated);
          List<Decision> decisions = contest.unskew().decisions();
          return comparison.rows().equal()
              ? result(deliver(contest.unskew().rows()), decisions, comparison)
              : new RunResult(null, null, decisions, comparison);
        });
  }

  private Dataset<Row> prepare(SparkSession session) {
    reader.withDefault("inferSchema", "true").register(session, tables);
    script.prepare(session);
    Dataset<Row> query = script.result(session);
    if (destination != null) {
      destination.check(query);
    }
    return query;
  }

  private @Nullable Preview deliver(Dataset<Row> rows) {
    if (destination != null) {
      destination.save(rows);
      return null;
    }
    StructField[] fields = rows.schema().fields();
    // By position: a result's names may repeat.
    String[] names =
        IntStream.range(0, fields.length).mapToObj(i -> "c" + i).toArray(String[]::new);
    Column[] cells =
        IntStream.range(0, fields.length)
            .mapToObj(i -> Cells.plain(col(names[i]), fields[i].dataType()))
            .toArray(Column[]::new);
    List<Row> first = rows.toDF(names).select(cells).takeAsList(rowsShown);
    return new Preview(
        Stream.of(fields)
            .map(field -> new Preview.Column(field.name(), field.dataType().catalogString()))
            .toList(),
        first.stream().map(row -> Cells.values(row, 0, row.size())).toList(),
        first.size() < rowsShown ? first.size() : rows.count());
  }

  private RunResult result(
      @Nullable Preview preview, List<Decision> decisions, @Nullable Comparison comparison) {
    return new RunResult(
        preview, destination == null ? null : destination.path(), decisions, comparison);
  }
}
