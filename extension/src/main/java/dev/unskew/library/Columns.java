package dev.unskew.library;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.octet_length;
import static org.apache.spark.sql.functions.pmod;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Small facts about columns and their types. */
final class Columns {
  private static final List<DataType> INTEGRAL =
      List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

  private Columns() {}

  /** The column with exactly this name, dots and all. */
  static Column named(String name) {
    return col("`" + name.replace("`", "``") + "`");
  }

  static StructField fieldOf(Dataset<Row> table, Column column) {
    return table.select(column).schema().apply(0);
  }

  static Column[] array(List<Column> columns) {
    return columns.toArray(Column[]::new);
  }

  /** The fields that a name picks out, which a repeated name does not. */
  static Stream<StructField> uniqueFields(Dataset<Row> table) {
    List<String> names = List.of(table.columns());
    return Stream.of(table.schema().fields())
        .filter(field -> names.stream().filter(field.name()::equalsIgnoreCase).count() == 1);
  }

  /** Roughly the bytes that a row takes in a shuffle: 8 for each field, and what varies. */
  static Column rowBytes(Dataset<Row> table) {
    List<Column> parts = new ArrayList<>(List.of(lit(fixedBytes(table))));
    uniqueFields(table)
        .forEach(field -> {
          DataType type = field.dataType();
          Column value = named(field.name());
          if (type instanceof StringType || type instanceof BinaryType) {
            parts.add(coalesce(octet_length(value), lit(0)).cast(DataTypes.LongType));
          } else if (isNested(type)) {
            Column text = value.cast(DataTypes.StringType);
            parts.add(coalesce(octet_length(text), lit(0)).cast(DataTypes.LongType));
          }
        });
    return sum(parts);
  }

  static long fixedBytes(Dataset<Row> table) {
    return 8L * (1 + table.columns().length);
  }

  /** From 0 to {@code salts - 1}. It depends on the row alone, so a retried task repeats it. */
  static Column salt(List<Column> from, int salts) {
    return from.isEmpty()
        ? lit(0)
        : pmod(xxhash64(array(from)), lit(salts)).cast(DataTypes.IntegerType);
  }

  static boolean isIntegral(DataType type) {
    return INTEGRAL.contains(type);
  }

  static boolean isNested(DataType type) {
    return type instanceof StructType || type instanceof ArrayType || type instanceof MapType;
  }

  static boolean isHashable(DataType type) {
    return !contains(type, each -> each instanceof MapType || each.typeName().equals("variant"));
  }

  /** Whether values that differ in their bytes may be equal. Spark 3.5 has no such strings. */
  static boolean isCollated(DataType type) {
    return contains(type, each -> each.typeName().matches("string collate (?!UTF8_BINARY$).*"));
  }

  private static boolean contains(DataType type, Predicate<DataType> test) {
    if (type instanceof StructType struct) {
      return Stream.of(struct.fields()).anyMatch(field -> contains(field.dataType(), test));
    }
    return type instanceof ArrayType array ? contains(array.elementType(), test) : test.test(type);
  }

  /** As a balanced tree: a chain over a thousand columns would overflow the planner's stack. */
  private static Column sum(List<Column> parts) {
    int half = parts.size() / 2;
    return half == 0
        ? parts.get(0)
        : sum(parts.subList(0, half)).plus(sum(parts.subList(half, parts.size())));
  }
}
