package dev.unskew.window;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.exec.MappedRDD;
import dev.unskew.exec.RowSource;
import dev.unskew.sample.Sampler;
import dev.unskew.sample.Sampler.Drawn;
import dev.unskew.spark.Exprs;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.util.Utils;
import scala.collection.Iterator;

/**
 * Samples one slice of a hot partition, for a {@link Layout}.
 *
 * @param kept what to keep of each column of a sampled row
 * @param amounts each {@link Budget}'s amount, to be added up over all the rows
 */
record OrderSampling(
    List<Expression> kept,
    List<Attribute> columns,
    List<Expression> amounts,
    int mostRows,
    long mostBytes)
    implements MappedRDD.Task<byte[]> {
  /** Ranges are even in bytes, with so many added for the work that any row takes. */
  private static final int ROW_OVERHEAD = 128;

  @SuppressWarnings("ArrayRecordComponent")
  record Sample(List<Drawn<InternalRow>> rows, double[] spent) implements Serializable {
    /** A task's result goes through Kryo where that is on, which fails on records. */
    byte[] toBytes() {
      return Utils.serialize(this);
    }

    static Sample from(byte[] bytes) {
      return Utils.deserialize(bytes, Sample.class.getClassLoader());
    }
  }

  @Override
  public Iterator<byte[]> run(int task, Supplier<RowSource> input) {
    UnsafeProjection keep = Exprs.unsafeProjection(kept, columns);
    UnsafeProjection amountsOf = Exprs.unsafeProjection(amounts, columns);
    Sampler<InternalRow> sampler = new Sampler<>(mostRows, 1, task);
    double[] spent = new double[amounts.size()];
    RowSource rows = input.get();
    for (InternalRow row = rows.next(); row != null; row = rows.next()) {
      if (spent.length > 0) {
        spend(amountsOf.apply(row), spent);
      }
      int size = ROW_OVERHEAD + ((UnsafeRow) row).getSizeInBytes();
      if (sampler.wants(size)) {
        UnsafeRow copy = keep.apply(row).copy();
        sampler.limitTo(
            (int) Math.max(1, Math.min(mostRows, mostBytes / (1 + copy.getSizeInBytes()))));
        sampler.add(copy, size);
      }
    }
    return seq(List.of(new Sample(sampler.drawn(), spent).toBytes())).iterator();
  }

  private static void spend(UnsafeRow amounts, double[] spent) {
    for (int i = 0; i < spent.length; i++) {
      spent[i] += amounts.isNullAt(i) ? 0 : Math.abs(amounts.getDouble(i));
    }
  }
}
