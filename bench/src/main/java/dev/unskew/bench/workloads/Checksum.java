package dev.unskew.bench.workloads;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * A result's rows in any order, bit for bit. It is taken outside the query, since an aggregate on
 * top would check another plan than the one that is timed.
 */
record Checksum(long rows, long hashSum) implements Serializable {
  static Checksum of(Dataset<Row> query) {
    StructType schema = query.schema();
    return SQLExecution.withNewExecutionId(
        query.queryExecution(),
        Option.apply("checksum"),
        () ->
            query
                .queryExecution()
                .toRdd()
                .toJavaRDD()
                .mapPartitions(rows -> List.of(of(rows, schema)).iterator())
                .fold(new Checksum(0, 0), Checksum::plus));
  }

  private static Checksum of(Iterator<InternalRow> partition, StructType schema) {
    UnsafeProjection toBytes = UnsafeProjection.create(schema);
    long rows = 0;
    long hashSum = 0;
    while (partition.hasNext()) {
      UnsafeRow row = toBytes.apply(partition.next());
      hashSum +=
          XXH64.hashUnsafeWords(row.getBaseObject(), row.getBaseOffset(), row.getSizeInBytes(), 0);
      rows++;
    }
    return new Checksum(rows, hashSum);
  }

  private Checksum plus(Checksum other) {
    return new Checksum(rows + other.rows, hashSum + other.hashSum);
  }
}
