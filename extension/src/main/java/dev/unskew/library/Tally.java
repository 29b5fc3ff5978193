package dev.unskew.library;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What some tasks saw of a key, in bounded space. Tallies merge, and their bounds hold throughout.
 *
 * @param partitionRows the rows that each shuffle partition would get
 * @param distinct the state of an {@link UltraLogLog}
 * @param entries the most frequent keys, by their {@link KeyScan id}
 * @param floor no key outside {@code entries} has more rows; 0 if there is no such key
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and far smaller than lists on the wire.
record Tally(
    long[] partitionRows,
    long bytes,
    long nullRows,
    byte[] distinct,
    Map<Long, Entry> entries,
    long floor)
    implements Serializable {

  /** A key that holds this share of the bytes is kept, however few its rows. */
  static final double WIDE_SHARE = 0.01;

  /** One key's rows: an estimate between guaranteed bounds. */
  record Entry(
      long id, List<@Nullable Object> value, long lower, long count, long upper, long bytes)
      implements Serializable {

    /** By count, and then by key with NULL first. */
    static final Comparator<Entry> ORDER =
        Comparator.comparingLong(Entry::count)
            .reversed()
            .thenComparing(Entry::value, Cells::compare);

    Entry withNoRows() {
      return new Entry(id, value, 0, 0, 0, 0);
    }

    Entry plus(Entry other) {
      return new Entry(
          id,
          value,
          lower + other.lower,
          count + other.count,
          upper + other.upper,
          bytes + other.bytes);
    }
  }

  long rows() {
    return Arrays.stream(partitionRows).sum();
  }

  boolean hasEveryKey() {
    return floor == 0;
  }

  long distinctKeys() {
    return hasEveryKey()
        ? entries.size()
        : Math.min(rows(), Math.round(UltraLogLog.wrap(distinct).getDistinctCountEstimate()));
  }

  /** One tally for the rows of all of these, of which there is at least one. */
  static Tally merge(List<Tally> tallies) {
    long[] partitionRows = new long[tallies.get(0).partitionRows.length];
    UltraLogLog distinct = UltraLogLog.wrap(tallies.get(0).distinct).copy();
    Map<Long, Entry> sums = new HashMap<>();
    for (Tally tally : tallies) {
      Arrays.setAll(partitionRows, i -> partitionRows[i] + tally.partitionRows[i]);
      distinct.add(UltraLogLog.wrap(tally.distinct));
      // A tally that lacks a key may have seen up to its floor of it. So every key is given the
      // sum of the floors, below, less those of the tallies that have it.
      tally.entries.forEach(
          (id, entry) -> sums.merge(id, raised(entry, -tally.floor), Entry::plus));
    }
    long floor = tallies.stream().mapToLong(Tally::floor).sum();
    sums.replaceAll((id, entry) -> raised(entry, floor));
    return new Tally(
        partitionRows,
        tallies.stream().mapToLong(Tally::bytes).sum(),
        tallies.stream().mapToLong(Tally::nullRows).sum(),
        distinct.getState(),
        sums,
        floor);
  }

  /** The same tally with about so many entries, and a floor that covers the others. */
  Tally trimmedTo(int size) {
    if (entries.size() <= size) {
      return this;
    }
    long[] counts = entries.values().stream().mapToLong(Entry::count).sorted().toArray();
    long cut = counts[counts.length - size - 1];
    Map<Long, Entry> kept = new HashMap<>();
    long dropped = floor;
    for (Entry entry : entries.values()) {
      if (entry.count > cut || entry.bytes > WIDE_SHARE * bytes) {
        kept.put(entry.id, entry);
      } else {
        dropped = Math.max(dropped, entry.upper);
      }
    }
    return new Tally(partitionRows, bytes, nullRows, distinct, kept, dropped);
  }

  private static Entry raised(Entry entry, long rows) {
    return new Entry(
        entry.id, entry.value, entry.lower, entry.count, entry.upper + rows, entry.bytes);
  }
}
