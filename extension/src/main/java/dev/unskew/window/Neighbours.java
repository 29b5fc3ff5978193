package dev.unskew.window;

import dev.unskew.aggregate.Fold;
import dev.unskew.exec.RowSource;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;

/** The other ranges of a key, as one range sees them. */
final class Neighbours {
  final Range range;
  private final Mail mail;
  private final Summary[] summaries;

  Neighbours(Range range, Mail mail) {
    this.range = range;
    this.mail = mail;
    summaries = new Summary[range.keyEnd() - range.keyStart()];
    RowSource rows = mail.read(Mail.SUMMARIES, range.keyStart(), range.keyEnd());
    for (InternalRow row = rows.next(); row != null; row = rows.next()) {
      Summary summary = Summary.fromRow(row);
      summaries[summary.task() - range.keyStart()] = summary;
    }
  }

  Summary summary(int task) {
    return summaries[task - range.keyStart()];
  }

  /** How many of the key's rows come before this task's. */
  long rowsBefore(int task) {
    return IntStream.range(range.keyStart(), task).mapToLong(each -> summary(each).rows()).sum();
  }

  /** Merges these ranges' rows into a frame's fold, in order. */
  void fold(Fold fold, int frame, int startTask, int endTask) {
    for (int task = startTask; task < endTask; task++) {
      fold.merge(summary(task).frames().get(frame).all());
    }
  }

  /** The range's own rows, with as many of its neighbours' on each side as a frame can reach. */
  Halo halo(int frame, Frame shape) {
    int start = range.task();
    if (shape.reachBack() != null) {
      for (boolean more = true; more && start > range.keyStart(); ) {
        Summary before = summary(--start);
        more = before.frames().get(frame).tailRows() == before.rows();
      }
    }
    int end = range.task() + 1;
    if (shape.reachAhead() != null) {
      for (boolean more = true; more && end < range.keyEnd(); ) {
        Summary after = summary(end++);
        more = after.frames().get(frame).headRows() == after.rows();
      }
    }
    return new Halo(frame, start, end);
  }

  /** The tails of the ranges from {@code start}, this range, and the heads up to {@code end}. */
  final class Halo {
    private final int frame;
    private final int start;
    private final int end;

    private Halo(int frame, int start, int end) {
      this.frame = frame;
      this.start = start;
      this.end = end;
    }

    /** A cursor over all its rows, which numbers the range's first row 0. */
    Cursor open(RowStore own) {
      List<Integer> tasks = IntStream.range(start, end).boxed().toList();
      long tails = IntStream.range(start, range.task()).mapToLong(t -> of(t).tailRows()).sum();
      return new Cursor(RowSource.concat(tasks, task -> rowsOf(task, own)), -tails);
    }

    private RowSource rowsOf(int task, RowStore own) {
      return task == range.task()
          ? own.open()
          : mail.read(task < range.task() ? Mail.tails(frame) : Mail.heads(frame), task, task + 1);
    }

    /** Merges in every row of the key that comes before the halo. */
    void foldBefore(Fold fold) {
      fold(fold, frame, range.keyStart(), start);
      if (start < range.task()) {
        fold.merge(of(start).body());
      }
    }

    /** Merges in every row of the key that comes after the halo. */
    void foldAfter(Fold fold) {
      if (end > range.task() + 1) {
        fold.merge(of(end - 1).body());
      }
      fold(fold, frame, end, range.keyEnd());
    }

    private Summary.OfFrame of(int task) {
      return summary(task).frames().get(frame);
    }
  }
}
