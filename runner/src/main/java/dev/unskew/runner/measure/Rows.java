package dev.unskew.runner.measure;

import static org.apache.spark.sql.functions.abs;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.greatest;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.xxhash64;

import dev.unskew.core.RowCheck;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Compares results of any size as multisets of whole rows, on the executors. */
public final class Rows {
  /** How far apart two floating-point values may be, relative to the larger of them or to 1. */
  public static final double TOLERANCE = 1e-9;

  /** Equal for equal rows in any order; otherwise different, but for a chance of 2^-64. */
  public record Fingerprint(long rows, @Nullable BigDecimal hashSum) {}

  private Rows() {}

  /** Runs the query now. Floating-point values count bit for bit. */
  public static Fingerprint fingerprint(Dataset<Row> query) {
    Dataset<Row> digest = digest(query);
    Column hash =
        xxhash64(withNullFlags(Stream.of(digest.columns()).map(name -> col(name)).toList()));
    Row total = digest.agg(count("*"), sum(hash.cast("decimal(20,0)"))).first();
    return new Fingerprint(total.getLong(0), total.getDecimal(1));
  }

  /**
   * Compares two results, allowing floating-point values the {@link #TOLERANCE}. Each is read once
   * if they are identical and twice if not, so pass checkpoints or files.
   */
  public static RowCheck compare(Dataset<Row> expected, Dataset<Row> actual) {
    Fingerprint wanted = fingerprint(expected);
    long rows = wanted.rows();
    if (!DataType.equalsIgnoreNullability(expected.schema(), actual.schema())) {
      String schemas = expected.schema().toDDL() + " against " + actual.schema().toDDL();
      return new RowCheck(false, rows, "The columns differ: " + schemas + ".");
    }
    Fingerprint got = fingerprint(actual);
    if (wanted.equals(got)) {
      return new RowCheck(
          true, rows, String.format(Locale.ROOT, "All %,d rows are identical.", rows));
    }
    if (rows != got.rows()) {
      return new RowCheck(
          false,
          rows,
          String.format(Locale.ROOT, "The rows differ: %,d against %,d.", rows, got.rows()));
    }
    long unmatched = rows - matches(digest(expected), digest(actual));
    return unmatched == 0
        ? new RowCheck(
            true,
            rows,
            String.format(
                Locale.ROOT,
                "All %,d rows are equal (floating-point values within %.0e).",
                rows,
                TOLERANCE))
        : new RowCheck(
            false, rows, String.format(Locale.ROOT, "%,d of %,d rows differ.", unmatched, rows));
  }

  /** Pairs off rows that agree in every exact column, in the order of their floating-point ones. */
  private static long matches(Dataset<Row> expected, Dataset<Row> actual) {
    List<String> floats = List.of(expected.columns()).subList(1, expected.columns().length);
    Column[] order = Stream.of(expected.columns()).map(name -> col(name)).toArray(Column[]::new);
    Column rank = row_number().over(Window.partitionBy("exact").orderBy(order));
    Column close = lit(true);
    for (String name : floats) {
      Column a = col("a." + name);
      Column b = col("b." + name);
      Column scale = greatest(abs(a), abs(b), lit(1.0));
      // NaN and infinity would pass any tolerance scaled by themselves.
      Column near = abs(a.minus(b)).leq(scale.multiply(TOLERANCE)).and(scale.leq(Double.MAX_VALUE));
      close = close.and(a.eqNullSafe(b).or(near));
    }
    return expected
        .withColumn("rank", rank)
        .as("a")
        .join(actual.withColumn("rank", rank).as("b"), new String[] {"exact", "rank"})
        .agg(count_if(close))
        .first()
        .getLong(0);
  }

  /** A hash of each row's exact values, named "exact", and then its floating-point values. */
  private static Dataset<Row> digest(Dataset<Row> query) {
    // By position: a result's names may repeat.
    String[] names =
        IntStream.range(0, query.columns().length).mapToObj(i -> "c" + i).toArray(String[]::new);
    List<Column> exact = new ArrayList<>(List.of(lit(0)));
    List<Column> floats = new ArrayList<>();
    for (int i = 0; i < names.length; i++) {
      classify(col(names[i]), query.schema().apply(i).dataType(), exact, floats);
    }
    floats.add(0, xxhash64(withNullFlags(exact)).as("exact"));
    return query.toDF(names).select(floats.toArray(Column[]::new));
  }

  @SuppressWarnings("IfChainToSwitch") // Java 17 has no pattern switch.
  private static void classify(
      Column value, DataType type, List<Column> exact, List<Column> floats) {
    if (type instanceof DoubleType || type instanceof FloatType) {
      floats.add(value.cast(DataTypes.DoubleType).as("float" + floats.size()));
    } else if (type instanceof StructType struct) {
      exact.add(value.isNull());
      StructType positional = new StructType();
      for (int i = 0; i < struct.length(); i++) {
        positional = positional.add("f" + i, struct.apply(i).dataType());
      }
      for (int i = 0; i < struct.length(); i++) {
        classify(
            value.cast(positional).getField("f" + i), struct.apply(i).dataType(), exact, floats);
      }
    } else if (type instanceof StringType || type instanceof BinaryType) {
      // A collation could hash 'a' and 'A' alike.
      exact.add(value.cast(DataTypes.BinaryType));
    } else if (type instanceof NumericType || type instanceof DatetimeType) {
      exact.add(value);
    } else {
      // Spark refuses to hash maps, and hashes [1, NULL] like [NULL, 1].
      exact.add(value.cast(DataTypes.StringType));
    }
  }

  /** Spark's hashes skip NULLs, which would make (NULL, 1) equal to (1, NULL). */
  private static Column[] withNullFlags(List<Column> values) {
    return values.stream()
        .flatMap(value -> Stream.of(value.isNull(), value))
        .toArray(Column[]::new);
  }
}
