package dev.unskew.aggregate;

import dev.unskew.exec.RowSource;
import dev.unskew.spark.Scala;
import dev.unskew.spark.Types;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.apache.spark.util.collection.OpenHashMap;
import scala.Tuple2;
import scala.runtime.Statics;

/**
 * Opens and rebuilds the buffers that grow with their group: a count for each value, or the values
 * themselves. It goes through the function's own serializer, whose format differs by version.
 */
public final class GrowingState implements Serializable {
  private static final long serialVersionUID = 1;

  private final TypedImperativeAggregate<Object> function;

  @SuppressWarnings("unchecked")
  public GrowingState(AggregateFunction function) {
    this.function = (TypedImperativeAggregate<Object>) function;
  }

  public static boolean grows(AggregateFunction function) {
    if (function instanceof Mode mode) {
      // Spark counts these by something other than the value's hash.
      return !Types.holdsCollation(mode.dataType()) && !(mode.dataType() instanceof BinaryType);
    }
    return function instanceof PercentileBase
        || function instanceof CollectList
        || function instanceof CollectSet;
  }

  /** The function's result for a buffer. */
  public Object result(byte[] buffer) {
    return function.eval(function.deserialize(buffer));
  }

  /** A row of (value, count) for each entry of a percentile's buffer. */
  public RowSource counts(byte[] buffer) {
    return RowSource.of(
        countsIn(function.deserialize(buffer))
            .iterator()
            .<InternalRow>map(e -> new GenericInternalRow(new Object[] {e._1(), e._2()})));
  }

  /** A buffer that has seen one value so many times. */
  public byte[] counting(Object value, long count) {
    Object state = function.createAggregationBuffer();
    countsIn(state).update(value, count);
    return serialize(state);
  }

  /** A list's buffer with one element. */
  public byte[] listing(Object element) {
    Object state = function.createAggregationBuffer();
    Scala.append(state, element);
    return serialize(state);
  }

  /** A mode's buffer without the values that have lost within it. */
  public byte[] winnerOf(byte[] buffer) {
    Object state = function.deserialize(buffer);
    Object winner = function.eval(state);
    return winner == null ? buffer : counting(winner, (Long) countsIn(state).apply(winner));
  }

  /** A row of (bucket, buffer) for each part of a buffer. Equal values get the same bucket. */
  public RowSource split(byte[] buffer, int buckets) {
    Map<Integer, Object> parts = new HashMap<>();
    Object state = function.deserialize(buffer);
    for (var each = ((scala.collection.Iterable<?>) state).iterator(); each.hasNext(); ) {
      Object element = each.next();
      if (state instanceof OpenHashMap && element instanceof Tuple2<?, ?> entry) {
        countsIn(partFor(entry._1(), buckets, parts)).update(entry._1(), entry._2());
      } else {
        Scala.append(partFor(element, buckets, parts), element);
      }
    }
    List<InternalRow> rows = new ArrayList<>();
    parts.forEach(
        (bucket, part) -> rows.add(new GenericInternalRow(new Object[] {bucket, serialize(part)})));
    return RowSource.of(rows);
  }

  private Object partFor(Object value, int buckets, Map<Integer, Object> parts) {
    // Mixed, or the values in a bucket would share the low bits by which a hash set places them.
    int hash = Murmur3_x86_32.hashInt(Statics.anyHash(value), 0);
    return parts.computeIfAbsent(
        Math.floorMod(hash, buckets), bucket -> function.createAggregationBuffer());
  }

  /** A copy, since Spark may return an array that it writes to again. */
  private byte[] serialize(Object state) {
    return function.serialize(state).clone();
  }

  @SuppressWarnings("unchecked")
  private static OpenHashMap<Object, Object> countsIn(Object state) {
    return (OpenHashMap<Object, Object>) state;
  }
}
