package dev.unskew.library;

import static org.apache.spark.sql.functions.bool_or;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.count_distinct;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.createDecimalType;

import java.math.BigDecimal;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;

/**
 * One aggregate, as its two phases.
 *
 * @param position keeps its columns between the phases apart from the other measures'
 */
record Measure(Kind kind, Column input, DataType type, String name, int position) {
  /** Spark needs one aggregate at least in the first phase. */
  static final Column ROWS = count(lit(1)).as("_unskew_rows");

  private static final int MAX_DIGITS = 38;
  private static final int LONG_DIGITS = 19;

  /** Spark's sum of decimals has this many more digits, and its average this many more places. */
  private static final int SUM_DIGITS = 10;

  private static final int AVERAGE_PLACES = 4;

  /** Spark averages decimals of up to this many digits as doubles. */
  private static final int AVERAGED_AS_DOUBLES = 11;

  /** Up to these, an average is exact for any count of up to {@link #COUNT_DIGITS} digits. */
  private static final int MAX_AVERAGED_DIGITS = 27;

  private static final int MAX_AVERAGED_PLACES = 10;
  private static final int COUNT_DIGITS = 12;

  enum Kind {
    COUNT,
    COUNT_DISTINCT,
    MIN,
    MAX,
    SUM,
    AVG
  }

  Measure {
    if ((kind == Kind.SUM || kind == Kind.AVG) && !(type instanceof NumericType)) {
      throw new IllegalArgumentException(
          "%s needs a number, not a %s; cast it".formatted(name, type.simpleString()));
    }
    if (kind == Kind.AVG
        && type instanceof DecimalType decimal
        && decimal.precision() > AVERAGED_AS_DOUBLES
        && (decimal.precision() > MAX_AVERAGED_DIGITS || decimal.scale() > MAX_AVERAGED_PLACES)) {
      throw new IllegalArgumentException(
          "%s would lose digits: cast its %s to at most %s digits and %s places"
              .formatted(name, type.simpleString(), MAX_AVERAGED_DIGITS, MAX_AVERAGED_PLACES));
    }
  }

  Stream<Column> distinctValue() {
    return kind == Kind.COUNT_DISTINCT ? Stream.of(input.as(valueName())) : Stream.empty();
  }

  Stream<Column> partials() {
    Column rows = count(input).as(countName());
    return switch (kind) {
      case COUNT -> Stream.of(rows);
      case COUNT_DISTINCT -> Stream.empty();
      case MIN -> Stream.of(min(input).as(valueName()));
      case MAX -> Stream.of(max(input).as(valueName()));
      case SUM, AVG -> Stream.of(sum(summand()).as(valueName()), rows);
    };
  }

  /** With {@code onlyDistinct}, no other measure has cut the parts, so no value is in two. */
  Column total(boolean onlyDistinct) {
    Column value = col(valueName());
    Column total =
        switch (kind) {
          case COUNT -> coalesce(rows(), lit(0L));
          case COUNT_DISTINCT -> onlyDistinct ? count(value) : count_distinct(value);
          case MIN -> min(value);
          case MAX -> max(value);
          case SUM -> sumOfSums();
          case AVG -> when(rows().gt(0), average());
        };
    return total.as(name);
  }

  private Column summand() {
    if (kind == Kind.AVG && !(type instanceof DecimalType)) {
      return input.cast(DoubleType);
    }
    // A part of a sum of longs can overflow where the whole does not.
    return type.equals(LongType) ? input.cast(createDecimalType(LONG_DIGITS, 0)) : input;
  }

  private Column sumOfSums() {
    Column value = col(valueName());
    if (type instanceof DecimalType decimal) {
      // Without ANSI mode a sum that overflows is NULL, which the next sum would skip.
      Column overflowed = bool_or(value.isNull().and(col(countName()).gt(0)));
      int digits = Math.min(MAX_DIGITS, decimal.precision() + SUM_DIGITS);
      return when(not(overflowed), sum(value).cast(createDecimalType(digits, decimal.scale())));
    }
    return kind == Kind.SUM && Columns.isIntegral(type) ? sum(value).cast(LongType) : sum(value);
  }

  private Column average() {
    if (!(type instanceof DecimalType decimal)) {
      return sumOfSums().divide(rows());
    }
    int scale = decimal.scale() + AVERAGE_PLACES;
    DataType result = createDecimalType(decimal.precision() + AVERAGE_PLACES, scale);
    if (decimal.precision() <= AVERAGED_AS_DOUBLES) {
      BigDecimal unit = BigDecimal.TEN.pow(decimal.scale());
      Column unscaled = sumOfSums().multiply(unit).cast(DoubleType);
      return unscaled.divide(rows()).divide(unit.doubleValue()).cast(result);
    }
    // Spark's division rounds before the cast does, after more places the smaller the dividend.
    // So the quotient's whole part is split off, and only the small remainder is rounded.
    Column rest = sumOfSums().mod(rows());
    Column whole = sumOfSums().minus(rest).divide(rows()).cast(result);
    DataType small = createDecimalType(COUNT_DIGITS + decimal.scale(), decimal.scale());
    return whole.plus(rest.cast(small).divide(rows()).cast(result)).cast(result);
  }

  private Column rows() {
    return sum(col(countName()));
  }

  private String valueName() {
    return "_unskew_value_" + position;
  }

  private String countName() {
    return "_unskew_count_" + position;
  }
}
