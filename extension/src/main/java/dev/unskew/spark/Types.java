package dev.unskew.spark;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StringType;

/** Where a type's equality or arithmetic is looser than its bytes. */
public final class Types {
  private Types() {}

  public static boolean holdsFloatingPoint(DataType type) {
    return type.existsRecursively(part -> part instanceof FloatType || part instanceof DoubleType);
  }

  /** Whether two values may be equal although their bytes differ, as 'a' and 'A' can be. */
  public static boolean holdsCollation(DataType type) {
    return type.existsRecursively(
        part -> part instanceof StringType && !part.equals(DataTypes.StringType));
  }

  /** Whether a hash table, which compares bytes, can hold these keys. */
  public static boolean hashable(List<? extends Expression> keys) {
    return keys.stream().noneMatch(key -> holdsCollation(key.dataType()));
  }
}
