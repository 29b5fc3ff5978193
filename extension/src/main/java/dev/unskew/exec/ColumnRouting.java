package dev.unskew.exec;

import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;

/** Sends each row to the task whose number it holds in its first column. */
public record ColumnRouting() implements Routing {
  @Override
  public Router fix(RDD<InternalRow> input, List<Attribute> columns) {
    return task -> row -> row.getInt(0);
  }

  @Override
  public String describe() {
    return "back to the slices";
  }
}
