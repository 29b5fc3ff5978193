package dev.unskew.library;

import static org.apache.spark.sql.functions.lit;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Aggregates each key's rows in many parts, and then the parts. The result has the values and types
 * of the plain aggregate.
 *
 * <p>Spark already sums, counts and averages within each task before it shuffles, so those gain
 * nothing here. The gain is over {@code size(collect_set(x))}, and where that step is switched off.
 */
public final class TwoPhase {
  static final int DEFAULT_SALTS = 64;

  private final Dataset<Row> table;
  private final List<String> keys;
  private final List<Measure> measures;
  private final int salts;

  TwoPhase(Dataset<Row> table, List<String> keys, List<Measure> measures, int salts) {
    this.table = table;
    this.keys = keys;
    this.measures = measures;
    this.salts = salts;
  }

  /** Cuts each key into so many parts. The default is 64. */
  public TwoPhase salts(int count) {
    return new TwoPhase(table, keys, measures, Limits.within("salts", count, Limits.MAX_SALTS));
  }

  /** Adds {@code count(*) AS name}. */
  public TwoPhase count(String name) {
    return with(Measure.Kind.COUNT, lit(1), name);
  }

  /** Adds {@code count(column) AS name}. */
  public TwoPhase count(String column, String name) {
    return with(Measure.Kind.COUNT, Columns.named(column), name);
  }

  /** Adds {@code sum(column) AS name}. */
  public TwoPhase sum(String column, String name) {
    return with(Measure.Kind.SUM, Columns.named(column), name);
  }

  /** Adds {@code min(column) AS name}. */
  public TwoPhase min(String column, String name) {
    return with(Measure.Kind.MIN, Columns.named(column), name);
  }

  /** Adds {@code max(column) AS name}. */
  public TwoPhase max(String column, String name) {
    return with(Measure.Kind.MAX, Columns.named(column), name);
  }

  /** Adds {@code avg(column) AS name}, carried as a sum and a count. */
  public TwoPhase avg(String column, String name) {
    return with(Measure.Kind.AVG, Columns.named(column), name);
  }

  /** Adds an exact {@code count(DISTINCT column) AS name}. */
  public TwoPhase countDistinct(String column, String name) {
    return with(Measure.Kind.COUNT_DISTINCT, Columns.named(column), name);
  }

  /** The keys, and then the measures in the order they were added. */
  public Dataset<Row> aggregate() {
    if (measures.isEmpty()) {
      throw new IllegalArgumentException("nothing to aggregate: add a sum, a count or the like");
    }
    List<Column> key = keys.stream().map(Columns::named).toList();
    // The values that are counted once serve as the salt, so each falls in one part.
    List<Column> distinct = measures.stream().flatMap(Measure::distinctValue).toList();
    List<Column> parts = new ArrayList<>(key);
    parts.addAll(distinct.isEmpty() ? List.of(salt().as("_unskew_salt")) : distinct);
    List<Column> partials =
        Stream.concat(Stream.of(Measure.ROWS), measures.stream().flatMap(Measure::partials))
            .toList();
    List<Column> totals = measures.stream().map(each -> each.total(distinct.size() == 1)).toList();
    return aggregate(aggregate(table, parts, partials), key, totals);
  }

  private Column salt() {
    return Columns.salt(
        measures.stream()
            .filter(measure -> Columns.isHashable(measure.type()))
            .map(Measure::input)
            .toList(),
        salts);
  }

  private static Dataset<Row> aggregate(Dataset<Row> rows, List<Column> by, List<Column> values) {
    return rows.groupBy(Columns.array(by))
        .agg(values.get(0), Columns.array(values.subList(1, values.size())));
  }

  private TwoPhase with(Measure.Kind kind, Column input, String name) {
    Measure measure =
        new Measure(kind, input, Columns.fieldOf(table, input).dataType(), name, measures.size());
    return new TwoPhase(
        table, keys, Stream.concat(measures.stream(), Stream.of(measure)).toList(), salts);
  }
}
