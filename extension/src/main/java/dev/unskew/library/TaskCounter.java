package dev.unskew.library;

import static org.apache.datasketches.frequencies.ErrorType.NO_FALSE_NEGATIVES;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.datasketches.frequencies.ItemsSketch;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Tallies one task's rows. Each holds a key's {@link KeyScan id}, its parts and, if weighed, the
 * bytes of the row that it came from.
 *
 * @param kept how many keys the task reports
 */
record TaskCounter(int parts, boolean weighed, int partitions, int kept)
    implements MapPartitionsFunction<Row, Serializable> {

  /** Counts are exact for up to three quarters of this many keys in a task. */
  private static final int SKETCH_SIZE = 1 << 14;

  /** 16 KiB of registers, for a standard error of 0.6%. */
  private static final int DISTINCT_PRECISION = 14;

  /** Equal by id alone, which spares comparing values for every row. */
  private record Key(long id, Row row) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && key.id == id;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(id);
    }
  }

  @Override
  public Iterator<Serializable> call(Iterator<Row> rows) {
    return List.<Serializable>of(tally(rows)).iterator();
  }

  Tally tally(Iterator<Row> rows) {
    ItemsSketch<Key> byRows = new ItemsSketch<>(SKETCH_SIZE);
    ItemsSketch<Key> byBytes = new ItemsSketch<>(SKETCH_SIZE);
    UltraLogLog distinct = UltraLogLog.create(DISTINCT_PRECISION);
    long[] partitionRows = new long[partitions];
    long nullRows = 0;
    while (rows.hasNext()) {
      Row row = rows.next();
      Key key = new Key(row.getLong(0), row);
      byRows.update(key);
      distinct.add(key.id);
      partitionRows[KeyScan.partitionOf(key.id, partitions)]++;
      if (row.anyNull()) {
        nullRows++;
      }
      if (weighed) {
        byBytes.update(key, row.getLong(1 + parts));
      }
    }
    Map<Long, Tally.Entry> entries = new HashMap<>();
    for (ItemsSketch<Key> sketch : List.of(byRows, byBytes)) {
      for (ItemsSketch.Row<Key> item : sketch.getFrequentItems(NO_FALSE_NEGATIVES)) {
        Key key = item.getItem();
        entries.computeIfAbsent(
            key.id,
            id ->
                new Tally.Entry(
                    id,
                    Cells.values(key.row, 1, 1 + parts),
                    byRows.getLowerBound(key),
                    Math.max(1, byRows.getEstimate(key)),
                    byRows.getUpperBound(key),
                    byBytes.getEstimate(key)));
      }
    }
    return new Tally(
            partitionRows,
            byBytes.getStreamLength(),
            nullRows,
            distinct.getState(),
            entries,
            byRows.getMaximumError())
        .trimmedTo(kept);
  }
}
