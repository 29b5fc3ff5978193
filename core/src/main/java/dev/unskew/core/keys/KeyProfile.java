package dev.unskew.core.keys;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table's rows spread over its keys.
 *
 * @param columns the key's columns or expressions
 * @param rows an estimate if {@code sample} is below 1
 * @param bytes the rows' size in memory, roughly; null if they were not weighed
 * @param sample the fraction of the rows that was counted
 * @param distinctKeys among the rows counted, NULL included; within 2% unless exact
 * @param keys the most frequent, by count and then by key
 * @param unlistedAtMost no key outside {@code keys} has more rows than this
 */
public record KeyProfile(
    List<String> columns,
    long rows,
    @Nullable Long bytes,
    double sample,
    long distinctKeys,
    boolean distinctKeysExact,
    List<KeyCount> keys,
    long unlistedAtMost,
    Balance balance) {

  /** One task gets through fewer rows than this in about the time that it takes to start. */
  public static final long ROWS_THAT_MATTER = 100_000;

  /** Whether a key with so many rows outweighs an average partition by itself. */
  public boolean isHot(long keyRows) {
    return keyRows > Math.max(1, rows / balance.partitions());
  }

  public List<KeyCount> hotKeys() {
    return keys.stream().filter(key -> isHot(key.atLeast())).toList();
  }

  /** Into how many parts the largest key must be cut for each to fit an average partition. */
  public int salts() {
    double share = keys.isEmpty() ? 0 : keys.get(0).share();
    return Math.max(1, (int) Math.ceil(share * balance.partitions()));
  }

  /** The same profile, listing only keys with at least so many rows. */
  public KeyProfile withMinCount(long minCount) {
    long hidden =
        keys.stream()
            .filter(key -> key.count() < minCount)
            .mapToLong(KeyCount::atMost)
            .reduce(unlistedAtMost, Math::max);
    List<KeyCount> listed = keys.stream().filter(key -> key.count() >= minCount).toList();
    return new KeyProfile(
        columns, rows, bytes, sample, distinctKeys, distinctKeysExact, listed, hidden, balance);
  }
}
