package dev.unskew.library;

import static org.apache.spark.sql.functions.hex;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/** Values in a form that can be shown anywhere: numbers, booleans, nulls and text. */
public final class Cells {
  private Cells() {}

  /** A number or boolean as it is, bytes in hexadecimal, and anything else as Spark prints it. */
  public static Column plain(Column value, DataType type) {
    if (type instanceof NumericType || type instanceof BooleanType) {
      return value;
    }
    return type instanceof BinaryType ? hex(value) : value.cast(DataTypes.StringType);
  }

  /** A row's cells from {@code start} up to {@code end}. */
  public static List<@Nullable Object> values(Row row, int start, int end) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = start; i < end; i++) {
      values.add(row.get(i));
    }
    return Collections.unmodifiableList(values);
  }

  /** Orders two keys of the same columns, with NULL first. */
  @SuppressWarnings("unchecked") // Plain cells of one column are of one comparable class.
  static int compare(List<@Nullable Object> first, List<@Nullable Object> second) {
    Comparator<@Nullable Object> cells =
        Comparator.nullsFirst((a, b) -> ((Comparable<Object>) a).compareTo(b));
    return Arrays.compare(first.toArray(), second.toArray(), cells);
  }
}
