package dev.unskew.library;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.apache.datasketches.frequencies.LongsSketch;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Tallies one task's rows. Each holds a key's {@link KeyScan id}, its parts and, if weighed, the
 * bytes of the row that it came from.
 */
final class TaskCounter {
  /** Counts are exact for up to three quarters of this many keys in a task. */
  private static final int SKETCH_SIZE = 1 << 14;

  /** 16 KiB of registers, for a standard error of 0.6%. */
  private static final int DISTINCT_PRECISION = 14;

  private static final int RECENT_KEYS = 1 << 10;

  private final LongsSketch byRows = new LongsSketch(SKETCH_SIZE);
  private final LongsSketch byBytes = new LongsSketch(SKETCH_SIZE);
  private final UltraLogLog distinct = UltraLogLog.create(DISTINCT_PRECISION);

  /** The sketches know only ids. This has a row for each key that stands out in them. */
  private final Map<Long, Row> examples = new HashMap<>();

  // Most rows of a frequent key get no further than this small table.
  private final long[] recentIds = new long[RECENT_KEYS];
  private final long[] recentRows = new long[RECENT_KEYS];
  private final long[] recentBytes = new long[RECENT_KEYS];
  private final @Nullable Row[] recentExamples = new Row[RECENT_KEYS];

  private final int parts;
  private final boolean weighed;
  private final long[] partitionRows;
  private long nullRows;

  TaskCounter(int parts, boolean weighed, int partitions) {
    this.parts = parts;
    this.weighed = weighed;
    partitionRows = new long[partitions];
  }

  Tally tally(Iterator<Row> rows) {
    while (rows.hasNext()) {
      Row row = rows.next();
      long id = row.getLong(0);
      int slot = (int) id & (RECENT_KEYS - 1);
      if (recentIds[slot] != id || recentRows[slot] == 0) {
        flush(slot);
        recentIds[slot] = id;
        recentExamples[slot] = row;
      }
      recentRows[slot]++;
      if (weighed) {
        recentBytes[slot] += row.getLong(1 + parts);
      }
    }
    for (int slot = 0; slot < RECENT_KEYS; slot++) {
      flush(slot);
    }
    forgetTheRest();
    Map<Long, Tally.Entry> entries = new HashMap<>();
    examples.forEach((id, row) -> entries.put(id, entryOf(id, row)));
    // A key that does not stand out has a lower bound of one error at most, and an upper of two.
    long floor = 2 * byRows.getMaximumError();
    return new Tally(
        partitionRows, byBytes.getStreamLength(), nullRows, distinct.getState(), entries, floor);
  }

  private void flush(int slot) {
    Row example = recentExamples[slot];
    if (example == null) {
      return;
    }
    long id = recentIds[slot];
    long rows = recentRows[slot];
    byRows.update(id, rows);
    byBytes.update(id, recentBytes[slot]);
    distinct.add(id);
    partitionRows[KeyScan.partitionOf(id, partitionRows.length)] += rows;
    nullRows += example.anyNull() ? rows : 0;
    recentRows[slot] = 0;
    recentBytes[slot] = 0;
    if (standsOut(id)) {
      examples.putIfAbsent(id, example);
      if (examples.size() > SKETCH_SIZE) {
        forgetTheRest();
      }
    }
  }

  /** Only a key's own rows can make this true, so its example is never missed. */
  private boolean standsOut(long id) {
    return byRows.getLowerBound(id) > byRows.getMaximumError()
        || (weighed && byBytes.getLowerBound(id) > Tally.WIDE_SHARE * byBytes.getStreamLength());
  }

  private void forgetTheRest() {
    examples.keySet().removeIf(id -> !standsOut(id));
  }

  private Tally.Entry entryOf(long id, Row example) {
    return new Tally.Entry(
        id,
        Cells.values(example, 1, 1 + parts),
        byRows.getLowerBound(id),
        Math.max(1, byRows.getEstimate(id)),
        byRows.getUpperBound(id),
        byBytes.getEstimate(id));
  }
}
