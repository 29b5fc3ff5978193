package dev.unskew.library;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import dev.unskew.core.keys.JoinType;
import dev.unskew.core.keys.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;

/**
 * A join's two sides, each with its key in helper columns that no other column shares a name with.
 * That lets a fix join parts of them in any way, a table with itself too.
 */
final class JoinInputs {
  private static final String HELPER = "_unskew_key_";

  private final Dataset<Row> left;
  private final Dataset<Row> right;
  private final List<String> leftKey;
  private final List<String> rightKey;
  private final boolean using;
  private final List<DataType> types = new ArrayList<>();

  /** With {@code using}, the keys are names that the result has once; otherwise expressions. */
  JoinInputs(
      Dataset<Row> left,
      Dataset<Row> right,
      List<String> leftKey,
      List<String> rightKey,
      boolean using) {
    if (leftKey.isEmpty()) {
      throw new IllegalArgumentException("the join has no key: call on(...) or matching(...)");
    }
    this.left = left;
    this.right = right;
    this.leftKey = leftKey;
    this.rightKey = rightKey;
    this.using = using;
    for (int i = 0; i < leftKey.size(); i++) {
      types.add(commonType(i));
    }
  }

  /** The type in which Spark compares each part of the key. */
  List<DataType> types() {
    return types;
  }

  /** A profile of one side's key, in the common types. */
  Keys keys(Side side) {
    List<Column> key = parts().mapToObj(i -> own(side, i).cast(types.get(i))).toList();
    return new Keys(side.of(left, right), key, side.of(leftKey, rightKey));
  }

  /** One side, with its {@link #key} columns. */
  Dataset<Row> table(Side side) {
    Dataset<Row> table = side.of(left, right);
    for (int i = 0; i < types.size(); i++) {
      table = table.withColumn(helper(side, i), own(side, i));
    }
    return using ? table.drop(side.of(leftKey, rightKey).toArray(String[]::new)) : table;
  }

  List<Column> key(Side side) {
    return parts().mapToObj(i -> col(helper(side, i))).toList();
  }

  Column keysAreEqual() {
    return parts()
        .mapToObj(i -> col(helper(Side.LEFT, i)).equalTo(col(helper(Side.RIGHT, i))))
        .reduce(Column::and)
        .orElseThrow();
  }

  /** Turns a join of the two {@link #table tables} into what the plain join returns. */
  Dataset<Row> finish(Dataset<Row> joined, JoinType type) {
    List<Column> columns = new ArrayList<>();
    for (int i = 0; using && i < types.size(); i++) {
      Side side = type == JoinType.RIGHT ? Side.RIGHT : Side.LEFT;
      Column part = key(side).get(i);
      Column merged = type == JoinType.FULL ? coalesce(part, key(Side.RIGHT).get(i)) : part;
      columns.add(merged.as(nameIn(side.of(left, right), leftKey.get(i))));
    }
    columns.add(col("*"));
    String[] helpers =
        Stream.of(Side.values())
            .flatMap(side -> parts().mapToObj(i -> helper(side, i)))
            .toArray(String[]::new);
    return joined.select(Columns.array(columns)).drop(helpers);
  }

  /** A column's name as the table spells it. */
  private static String nameIn(Dataset<Row> table, String name) {
    List<String> names = List.of(table.columns());
    return names.contains(name)
        ? name
        : names.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name);
  }

  /** Where Spark would convert a key, two that match could be told apart as hot and cold. */
  private DataType commonType(int part) {
    DataType first = Columns.fieldOf(left, own(Side.LEFT, part)).dataType();
    DataType second = Columns.fieldOf(right, own(Side.RIGHT, part)).dataType();
    if (Columns.isIntegral(first) && Columns.isIntegral(second)) {
      return first.defaultSize() < second.defaultSize() ? second : first;
    }
    if (!first.sql().equals(second.sql())) {
      throw new IllegalArgumentException(
          "the key %s is of type %s, but %s is of type %s; cast one to the other's type"
              .formatted(
                  leftKey.get(part),
                  first.simpleString(),
                  rightKey.get(part),
                  second.simpleString()));
    }
    return first.asNullable();
  }

  private Column own(Side side, int part) {
    String text = side.of(leftKey, rightKey).get(part);
    return using ? Columns.named(text) : expr(text);
  }

  private IntStream parts() {
    return IntStream.range(0, types.size());
  }

  static boolean isHelper(String column) {
    return column.startsWith(HELPER);
  }

  private static String helper(Side side, int part) {
    return HELPER + side + "_" + part;
  }
}
