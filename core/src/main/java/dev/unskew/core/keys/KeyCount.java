package dev.unskew.core.keys;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How many rows one key has.
 *
 * @param value one part for each key column: a number, a boolean, null or text
 * @param count exact when the bounds meet
 * @param atLeast guaranteed; in a sample, three standard errors below
 * @param atMost guaranteed; in a sample, three standard errors above
 * @param share of all rows, from 0 to 1
 * @param byteShare of all bytes, from 0 to 1; null if rows were not weighed
 */
public record KeyCount(
    List<@Nullable Object> value,
    long count,
    long atLeast,
    long atMost,
    double share,
    @Nullable Double byteShare) {

  public boolean isExact() {
    return atLeast == atMost;
  }
}
