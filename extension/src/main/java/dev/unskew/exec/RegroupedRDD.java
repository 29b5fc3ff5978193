package dev.unskew.exec;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.spark.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.Dependency;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.collection.Iterator;

/** Tasks that each run some of their parents' tasks in turn: a union, a repeat or a zip. */
public final class RegroupedRDD extends RDD<InternalRow> {
  private static final long serialVersionUID = 1;

  /** One task of one parent. */
  public record Piece(int parent, int task) implements Serializable {}

  private record Source(int parent, Partition partition) implements Serializable {}

  private record Group(int index, List<Source> sources) implements Partition {}

  private final List<RDD<InternalRow>> parents;
  private final transient List<List<Piece>> tasks;

  public RegroupedRDD(List<RDD<InternalRow>> parents, List<List<Piece>> tasks) {
    super(
        parents.get(0).context(),
        seq(
            IntStream.range(0, parents.size())
                .<Dependency<?>>mapToObj(i -> new PiecesOf(parents.get(i), i, tasks))
                .toList()),
        Scala.anyTag());
    this.parents = parents;
    this.tasks = tasks;
  }

  @Override
  public Partition[] getPartitions() {
    return IntStream.range(0, tasks.size())
        .mapToObj(i -> new Group(i, tasks.get(i).stream().map(this::source).toList()))
        .toArray(Partition[]::new);
  }

  private Source source(Piece piece) {
    return new Source(piece.parent(), parents.get(piece.parent()).partitions()[piece.task()]);
  }

  @Override
  public Iterator<InternalRow> compute(Partition partition, TaskContext context) {
    List<Source> sources = ((Group) partition).sources();
    return sources.size() == 1
        ? open(sources.get(0), context)
        : RowSource.concat(sources, source -> RowSource.of(open(source, context))).toScala();
  }

  private Iterator<InternalRow> open(Source source, TaskContext context) {
    return parents.get(source.parent()).iterator(source.partition(), context);
  }

  private static final class PiecesOf extends NarrowDependency<InternalRow> {
    private static final long serialVersionUID = 1;

    private final int parent;
    private final transient List<List<Piece>> tasks;

    PiecesOf(RDD<InternalRow> rdd, int parent, List<List<Piece>> tasks) {
      super(rdd);
      this.parent = parent;
      this.tasks = tasks;
    }

    @Override
    public scala.collection.immutable.List<Object> getParents(int task) {
      return seq(
          tasks.get(task).stream().filter(p -> p.parent() == parent).map(Piece::task).toList());
    }
  }
}
