package dev.unskew.sample;

import dev.unskew.sample.Sampler.Drawn;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Function2;
import scala.Option;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Samples one map task's keys as its rows pass. Both kinds of expression are interpreted, since
 * generating code for them would cost more than the few rows that they see.
 *
 * @param hash Spark's hash of the key
 * @param columns the key's columns
 */
record KeyTap(
    Expression hash, List<Expression> columns, boolean everyRow, SampleAccumulator accumulator)
    implements Function2<Object, Iterator<InternalRow>, Iterator<InternalRow>>, Serializable {
  private static final int FIRST_STRIDE_BYTES = 4096;
  private static final int NAMES_KEPT = 16;
  private static final int LONGEST_NAME = 100;

  @Override
  public Iterator<InternalRow> apply(Object task, Iterator<InternalRow> rows) {
    return new Tapped((Integer) task, rows);
  }

  /** Every row of every shuffle passes here, so it is one iterator and no chain of adapters. */
  private final class Tapped extends AbstractIterator<InternalRow> {
    private final int task;
    private final Iterator<InternalRow> rows;
    private final Sampler<Integer> sampler;
    private final Set<Integer> seen = new HashSet<>();
    private final Map<Integer, KeyName> names = new HashMap<>();
    private boolean reported;

    Tapped(int task, Iterator<InternalRow> rows) {
      this.task = task;
      this.rows = rows;
      this.sampler = new Sampler<>(MapSample.MOST_ROWS, everyRow ? 0.1 : FIRST_STRIDE_BYTES, task);
    }

    @Override
    public boolean hasNext() {
      boolean hasNext = rows.hasNext();
      if (!hasNext && !reported) {
        reported = true;
        report();
      }
      return hasNext;
    }

    @Override
    public InternalRow next() {
      InternalRow row = rows.next();
      if (row instanceof UnsafeRow bytes && sampler.wants(bytes.getSizeInBytes())) {
        draw(bytes);
      }
      return row;
    }

    private void draw(UnsafeRow row) {
      Integer key = (Integer) hash.eval(row);
      sampler.add(key, row.getSizeInBytes());
      // Hot keys are the first to come again, unless one row holds all of an aggregate's state.
      boolean notable = everyRow || row.getSizeInBytes() > sampler.stride();
      if (names.size() < NAMES_KEPT && (!seen.add(key) || notable)) {
        names.computeIfAbsent(key, unused -> name(row));
      }
    }

    private KeyName name(InternalRow row) {
      List<@Nullable String> texts = new ArrayList<>();
      for (Expression column : columns) {
        Object text = new Cast(column, DataTypes.StringType, Option.apply("UTC")).eval(row);
        texts.add(text == null ? null : ((UTF8String) text).substring(0, LONGEST_NAME).toString());
      }
      return new KeyName(texts);
    }

    private void report() {
      List<Drawn<Integer>> drawn = sampler.drawn();
      int[] hashes = new int[drawn.size()];
      int[] sizes = new int[drawn.size()];
      float[] weights = new float[drawn.size()];
      for (int i = 0; i < hashes.length; i++) {
        hashes[i] = drawn.get(i).value();
        sizes[i] = drawn.get(i).size();
        weights[i] = (float) drawn.get(i).rows();
      }
      accumulator.add(new MapSample(task, sampler.stride(), hashes, sizes, weights, names));
    }
  }
}
