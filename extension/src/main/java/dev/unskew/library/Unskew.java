package dev.unskew.library;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.functions;

/**
 * Where the library starts. It needs no extension. Each call returns an immutable builder.
 *
 * <pre>{@code
 * KeyProfile profile = Unskew.keys(events, "user_id").top(5).profile();
 * Dataset<Row> joined = Unskew.join(events, users).on("user_id").type("left").split();
 * Dataset<Row> totals = Unskew.groupBy(events, "user_id").avg("amount", "mean").aggregate();
 * }</pre>
 */
public final class Unskew {
  private Unskew() {}

  /** Profiles a key made of these columns or SQL expressions. */
  public static Keys keys(Dataset<?> table, String... expressions) {
    List<Column> key = Stream.of(expressions).map(functions::expr).toList();
    return new Keys(table.toDF(), key, List.of(expressions));
  }

  /** Forecasts a join on equal keys, or runs it in a way that hot keys do not hold up. */
  public static SkewJoin join(Dataset<?> left, Dataset<?> right) {
    return new SkewJoin(left.toDF(), right.toDF());
  }

  /** Aggregates in two phases, by these columns; with none, over the whole table. */
  public static TwoPhase groupBy(Dataset<?> table, String... columns) {
    return new TwoPhase(table.toDF(), List.of(columns), List.of(), TwoPhase.DEFAULT_SALTS);
  }
}
