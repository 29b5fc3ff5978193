package dev.unskew.core.keys;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a join would do with its most frequent keys.
 *
 * @param leftNullRows rows with a NULL in their key, which can never match
 * @param keys those that cause the most work, in that order
 * @param hotSide the side with the largest hot key; null if neither has one that matters
 * @param aqe whether Spark's adaptive execution would split the hot partition
 */
public record JoinForecast(
    JoinType type,
    KeyProfile left,
    KeyProfile right,
    long leftNullRows,
    long rightNullRows,
    List<JoinKey> keys,
    @Nullable Side hotSide,
    Verdict aqe,
    Verdict fix) {

  /**
   * An answer for programs and for people.
   *
   * @param id such as {@code wrong-side} or {@code broadcast}
   */
  public record Verdict(String id, String text) {}
}
