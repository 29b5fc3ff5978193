package dev.unskew.exec;

import java.io.Serializable;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;

/** Where a lane's shuffle sends each row. It depends on the row and its task, never on order. */
public interface Routing {
  /** The part that runs in the map tasks. */
  @FunctionalInterface
  interface Router extends Serializable {
    ToIntFunction<InternalRow> forTask(int task);
  }

  /** Called once, on the driver, before the shuffle is written. */
  Router fix(RDD<InternalRow> input, List<Attribute> columns);

  String describe();
}
