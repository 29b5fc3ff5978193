package dev.unskew.core.keys;

import java.util.Locale;

/** The kinds of join on equal keys. */
public enum JoinType {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  SEMI,
  ANTI;

  /** The type that Spark knows by this name, such as {@code left} or {@code left_anti}. */
  public static JoinType named(String name) {
    return switch (name.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "")) {
      case "inner" -> INNER;
      case "left", "leftouter" -> LEFT;
      case "right", "rightouter" -> RIGHT;
      case "full", "outer", "fullouter" -> FULL;
      case "semi", "leftsemi" -> SEMI;
      case "anti", "leftanti" -> ANTI;
      default ->
          throw new IllegalArgumentException(
              "'" + name + "' is no join type: use inner, left, right, full, semi or anti");
    };
  }

  /** Whether the result holds only the left side's columns, and each left row at most once. */
  public boolean isFilter() {
    return this == SEMI || this == ANTI;
  }

  /** Whether rows of this side that match nothing are in the result. */
  public boolean keepsUnmatched(Side side) {
    return this == FULL || side.of(this == LEFT || this == ANTI, this == RIGHT);
  }

  /** Whether this side may be cut into parts that each meet a copy of the other. */
  public boolean maySplit(Side side) {
    return !keepsUnmatched(side.other()) && !(isFilter() && side == Side.RIGHT);
  }

  /** The rows that one key yields, up to {@link Long#MAX_VALUE}. */
  public long outputRows(long leftRows, long rightRows, boolean isNull) {
    if (isNull || leftRows == 0 || rightRows == 0) {
      return (keepsUnmatched(Side.LEFT) ? leftRows : 0)
          + (keepsUnmatched(Side.RIGHT) ? rightRows : 0);
    }
    if (isFilter()) {
      return this == SEMI ? leftRows : 0;
    }
    return leftRows > Long.MAX_VALUE / rightRows ? Long.MAX_VALUE : leftRows * rightRows;
  }

  /** A name that Spark accepts. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
