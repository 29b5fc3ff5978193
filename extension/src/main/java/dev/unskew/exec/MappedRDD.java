package dev.unskew.exec;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.spark.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.Dependency;
import org.apache.spark.OneToOneDependency;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.Iterator;

/** Runs a function in each of its parent's tasks, which need not read the parent at all. */
public final class MappedRDD<T> extends RDD<T> {
  private static final long serialVersionUID = 1;

  /** What one task does. */
  @FunctionalInterface
  public interface Task<T> extends Serializable {
    Iterator<T> run(int task, Supplier<RowSource> input);
  }

  private final RDD<InternalRow> input;
  private final Task<T> task;

  public MappedRDD(RDD<InternalRow> input, Task<T> task) {
    this(input, List.of(), task);
  }

  /** The same, for a function that also reads shuffles by itself. */
  public MappedRDD(RDD<InternalRow> input, List<Dependency<?>> shuffles, Task<T> task) {
    super(
        input.context(),
        seq(Scala.concat(List.of(new OneToOneDependency<>(input)), shuffles)),
        Scala.anyTag());
    this.input = input;
    this.task = task;
  }

  @Override
  public Partition[] getPartitions() {
    return input.partitions();
  }

  @Override
  public Iterator<T> compute(Partition partition, TaskContext context) {
    return task.run(partition.index(), () -> RowSource.of(input.iterator(partition, context)));
  }
}
