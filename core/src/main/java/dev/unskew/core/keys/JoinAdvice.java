package dev.unskew.core.keys;

import static java.util.Objects.requireNonNullElse;

import dev.unskew.core.Units;
import dev.unskew.core.keys.JoinForecast.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges a join by its most frequent keys: where it is hot, what AQE does, and which fix fits. */
public record JoinAdvice(JoinType type, KeyProfile left, KeyProfile right, List<JoinKey> keys) {

  /** The most bytes, in memory, that count as small enough to broadcast. */
  public static final long BROADCAST_BYTES = 16 << 20;

  /** The settings that govern AQE's own splitting. */
  public record Aqe(boolean enabled, long thresholdBytes, double factor) {}

  /** The side with the largest hot key, if one matters. */
  public Optional<Side> hotSide() {
    return Stream.of(Side.values())
        .filter(side -> hottest(side).isPresent())
        .max(Comparator.comparingLong(side -> rows(hottest(side).orElseThrow(), side)));
  }

  public Verdict aqe(Aqe settings) {
    if (explodes()) {
      return new Verdict("exploding-join", "No: it goes by the bytes read, not the rows made.");
    }
    if (hotSide().isEmpty()) {
      return new Verdict("not-needed", "It has nothing to split.");
    }
    Side side = hotSide().get();
    if (!settings.enabled()) {
      return new Verdict("skew-join-off", "No: adaptive execution or its skew join is off.");
    }
    if (!type.maySplit(side)) {
      return new Verdict(
          type == JoinType.FULL ? "join-type" : "wrong-side",
          "No: it never splits the %s side of this kind of join.".formatted(side));
    }
    JoinKey key = hottest(side).orElseThrow();
    long keyBytes = side.of(key.leftBytes(), key.rightBytes());
    long usual = (bytes(side) - keyBytes) / side.of(left, right).balance().partitions();
    String size = "the hot partition has about " + Units.bytes(keyBytes + usual) + " uncompressed";
    if (keyBytes + usual <= settings.thresholdBytes()) {
      return new Verdict(
          "below-threshold",
          "No: %s, and it splits only above %s."
              .formatted(size, Units.bytes(settings.thresholdBytes())));
    }
    if (keyBytes + usual <= settings.factor() * usual) {
      return new Verdict(
          "below-factor", "No: %s, within %s times the median.".formatted(size, settings.factor()));
    }
    return new Verdict(
        "splits",
        ("Probably: %s. It will not if that compresses to %s, or if a GROUP BY, window or join on"
                + " the same key follows.")
            .formatted(size, Units.bytes(settings.thresholdBytes())));
  }

  public Verdict fix() {
    if (explodes()) {
      return new Verdict(
          "check-duplicates",
          "A key repeats on both sides. If that is not meant, remove the duplicates or tighten the"
              + " key; if it is, load the extension or use a salted join.");
    }
    if (hotSide().isEmpty()) {
      return new Verdict("none", "None is needed.");
    }
    Side hot = hotSide().get();
    Side light = hot.other();
    if (type.isFilter() && hot == Side.RIGHT) {
      return new Verdict(
          "distinct", "Load the extension, or join to the right side's distinct keys.");
    }
    if (type.maySplit(hot) && bytes(light) <= BROADCAST_BYTES) {
      return new Verdict(
          "broadcast",
          "Broadcast the %s side, which has about %s.".formatted(light, Units.bytes(bytes(light))));
    }
    List<JoinKey> matching = hotKeys(hot).filter(key -> !key.neverMatches()).toList();
    if (matching.isEmpty()) {
      return new Verdict(
          "bypass-nulls",
          "Load the extension, or take the NULLs around the join with a split join.");
    }
    long matchingBytes =
        matching.stream().mapToLong(key -> light.of(key.leftBytes(), key.rightBytes())).sum();
    return matchingBytes <= BROADCAST_BYTES
        ? new Verdict(
            "split",
            "Load the extension, or use a split join: the hot keys have only %s on the %s side."
                .formatted(Units.bytes(matchingBytes), light))
        : new Verdict("salt", "Load the extension, or salt the hot keys.");
  }

  private boolean explodes() {
    return keys.stream().anyMatch(JoinKey::explodes);
  }

  private Optional<JoinKey> hottest(Side side) {
    return hotKeys(side).max(Comparator.comparingLong(key -> rows(key, side)));
  }

  /** Spark drops NULL keys before the shuffle, unless the join keeps their rows. */
  private Stream<JoinKey> hotKeys(Side side) {
    KeyProfile table = side.of(left, right);
    return keys.stream()
        .filter(key -> table.rows() >= KeyProfile.ROWS_THAT_MATTER && table.isHot(rows(key, side)))
        .filter(key -> !key.neverMatches() || type.keepsUnmatched(side));
  }

  private long bytes(Side side) {
    return requireNonNullElse(side.of(left, right).bytes(), Long.MAX_VALUE);
  }

  private static long rows(JoinKey key, Side side) {
    return side.of(key.leftRows(), key.rightRows());
  }
}
