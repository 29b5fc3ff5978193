package dev.unskew.core.keys;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One key's part in a join. The counts are exact; the bytes are sizes in memory, roughly.
 *
 * @param explodes whether it yields many times the rows that it takes in
 */
public record JoinKey(
    List<@Nullable Object> value,
    long leftRows,
    long rightRows,
    long leftBytes,
    long rightBytes,
    long outputRows,
    boolean explodes) {
  private static final int EXPLOSION = 10;

  public static JoinKey of(
      JoinType type,
      List<@Nullable Object> value,
      long leftRows,
      long rightRows,
      long leftBytes,
      long rightBytes) {
    long output = type.outputRows(leftRows, rightRows, hasNull(value));
    boolean explodes =
        output >= KeyProfile.ROWS_THAT_MATTER && output > EXPLOSION * (leftRows + rightRows);
    return new JoinKey(value, leftRows, rightRows, leftBytes, rightBytes, output, explodes);
  }

  /** Whether it has a NULL in it. */
  public boolean neverMatches() {
    return hasNull(value);
  }

  /** The rows that its task reads and writes, at the least. */
  public long work() {
    return Math.max(outputRows, neverMatches() ? 0 : leftRows + rightRows);
  }

  private static boolean hasNull(List<@Nullable Object> value) {
    return value.stream().anyMatch(Objects::isNull);
  }
}
