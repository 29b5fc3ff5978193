package dev.unskew.exec;

import dev.unskew.spark.Scala;
import java.util.function.ToIntFunction;
import org.apache.spark.Partitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.util.MutablePair;
import scala.Option;
import scala.Product2;
import scala.collection.Iterator;

/** Shuffles of rows that already know their partition. */
public final class Shuffles {
  private Shuffles() {}

  /** Pairs each row with its partition. */
  public static Iterator<Product2<Object, InternalRow>> address(
      RowSource rows, ToIntFunction<InternalRow> partition) {
    MutablePair<Object, InternalRow> pair = new MutablePair<>();
    return rows.toScala(row -> pair.update(partition.applyAsInt(row), row));
  }

  /**
   * A shuffle without row checksums. From 4.2 Spark aborts a job whose recomputed shuffle has
   * another checksum, which partial floating-point sums would give after any lost executor.
   */
  public static ShuffleDependency<Object, InternalRow, InternalRow> of(
      RDD<Product2<Object, InternalRow>> addressed,
      int partitions,
      int columns,
      ShuffleWriteProcessor writer) {
    return new ShuffleDependency<>(
        addressed,
        new AsAddressed(partitions),
        new UnsafeRowSerializer(columns, null),
        Option.empty(),
        Option.empty(),
        false,
        writer,
        Scala.anyTag(),
        Scala.anyTag(),
        Scala.anyTag());
  }

  private static final class AsAddressed extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int partitions;

    AsAddressed(int partitions) {
      this.partitions = partitions;
    }

    @Override
    public int numPartitions() {
      return partitions;
    }

    @Override
    public int getPartition(Object address) {
      return (Integer) address;
    }
  }
}
