package dev.unskew.library;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.hash;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/**
 * The passes over a table that count its keys.
 *
 * <p>A key goes by a 64-bit id. The low half is the hash that Spark partitions by, and the high
 * half comes from a second hash.
 */
final class KeyScan {
  /** Each task sends the driver a tally, so this bounds the driver's memory. */
  private static final int MAX_TASKS = 1024;

  private static final int MAX_PARTITION_COUNTS = 10_000_000;
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  /** Exact counts of some keys, and of the whole table. */
  record Recount(Map<Long, Row> byId, long rows, long bytes) {
    Tally.Entry corrected(Tally.Entry entry) {
      Row found = byId.get(entry.id());
      long count = found == null ? 0 : found.getLong(1);
      return new Tally.Entry(
          entry.id(), entry.value(), count, count, count, found == null ? 0 : found.getLong(2));
    }
  }

  /** What each task runs. */
  private record Counting(int parts, boolean weighed, int partitions, int kept)
      implements MapPartitionsFunction<Row, Serializable> {
    @Override
    public Iterator<Serializable> call(Iterator<Row> rows) {
      return List.<Serializable>of(tally(rows)).iterator();
    }

    Tally tally(Iterator<Row> rows) {
      return new TaskCounter(parts, weighed, partitions).tally(rows).trimmedTo(kept);
    }
  }

  private final Dataset<Row> table;
  private final List<Column> parts = new ArrayList<>();
  private final Column id;
  private final boolean weighed;

  KeyScan(Dataset<Row> table, List<Column> key, boolean weighed) {
    this.table = table;
    this.weighed = weighed;
    StructField[] fields = table.select(Columns.array(key)).schema().fields();
    if (key.isEmpty() || fields.length != key.size()) {
      throw new IllegalArgumentException("a key needs one column or more, each named by itself");
    }
    List<Column> hashed = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      DataType type = fields[i].dataType();
      if (!Columns.isHashable(type) || Columns.isCollated(type)) {
        throw new IllegalArgumentException(
            "%s is of type %s, whose equal values can differ in their bytes; count an expression"
                    .formatted(fields[i].name(), type.simpleString())
                + " of it instead, such as collate(lower(name), 'utf8_binary')");
      }
      parts.add(Cells.plain(key.get(i), type));
      // Spark's hashes skip NULLs, which would make (NULL, 1) equal to (1, NULL).
      hashed.add(key.get(i));
      if (Columns.isNested(type)) {
        hashed.add(parts.get(i));
      }
      if (fields.length > 1) {
        hashed.add(key.get(i).isNull());
      }
    }
    Column low = hash(Columns.array(key)).cast(DataTypes.LongType).bitwiseAND(LOW_HALF);
    id = xxhash64(Columns.array(hashed)).bitwiseAND(~LOW_HALF).bitwiseOR(low);
  }

  static int partitionOf(long id, int partitions) {
    return Math.floorMod((int) id, partitions);
  }

  /** One pass, with no shuffle, over this fraction of the rows. */
  Tally tally(double sample, int partitions, int kept) {
    List<Column> columns = new ArrayList<>(List.of(id));
    columns.addAll(parts);
    if (weighed) {
      columns.add(Columns.rowBytes(table));
    }
    for (int i = 0; i < columns.size(); i++) {
      columns.set(i, columns.get(i).as("c" + i));
    }
    Counting counting = new Counting(parts.size(), weighed, partitions, kept);
    List<Tally> tallies = new ArrayList<>(List.of(counting.tally(Collections.emptyIterator())));
    (sample < 1 ? table.sample(sample, 0) : table)
        .select(Columns.array(columns))
        .coalesce(Math.min(MAX_TASKS, MAX_PARTITION_COUNTS / partitions))
        .mapPartitions(counting, Encoders.javaSerialization(Serializable.class))
        .collectAsList()
        .forEach(tally -> tallies.add((Tally) tally));
    return Tally.merge(tallies);
  }

  /** One pass over all rows, which shuffles only these keys' partial counts. */
  Recount recount(Collection<Tally.Entry> candidates) {
    Object[] ids = candidates.stream().map(Tally.Entry::id).toArray();
    List<Row> groups =
        table
            .select(id.as("id"), (weighed ? Columns.rowBytes(table) : lit(0L)).as("bytes"))
            .groupBy(when(col("id").isin(ids), col("id")))
            .agg(count("*"), sum("bytes"))
            .collectAsList();
    Map<Long, Row> byId = new HashMap<>();
    groups.stream().filter(row -> !row.isNullAt(0)).forEach(row -> byId.put(row.getLong(0), row));
    return new Recount(
        byId,
        groups.stream().mapToLong(row -> row.getLong(1)).sum(),
        groups.stream().mapToLong(row -> row.getLong(2)).sum());
  }
}
