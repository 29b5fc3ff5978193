package dev.unskew.window;

import dev.unskew.aggregate.Fold;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;

/** Evaluates a frame over one range. Which of its edges are bounded decides how. */
final class FrameColumns {
  private final int number;
  private final Frame frame;
  private final List<Attribute> input;
  private final boolean ordered;
  private final boolean readsCurrentRow;
  private final Neighbours neighbours;
  private final Range range;
  private final Supplier<RowStore> own;

  FrameColumns(
      WindowFunctions functions, int number, Neighbours neighbours, Supplier<RowStore> own) {
    this.number = number;
    this.frame = functions.frames.get(number);
    this.input = functions.input;
    this.ordered = !functions.order.isEmpty();
    this.readsCurrentRow =
        frame.calls().stream()
            .anyMatch(c -> c instanceof Call.Nth nth && !nth.fallback().foldable());
    this.neighbours = neighbours;
    this.range = neighbours.range;
    this.own = own;
  }

  Column column() {
    Edge lower = frame.lower();
    Edge upper = frame.upper();
    if (lower != null && upper != null) {
      return new Sliding(lower.marker(input), upper.marker(input));
    } else if (upper != null) {
      return upper instanceof Edge.Peers && range.isAllTies()
          ? constant(range.keyStart(), range.tiesEnd())
          : frame.streams() ? running() : new Growing(upper.marker(input));
    } else if (lower != null) {
      return lower instanceof Edge.Peers && range.isAllTies()
          ? constant(range.tiesStart(), range.keyEnd())
          : new Shrinking(lower.marker(input));
    }
    return wholeKey();
  }

  private Fold foldOf(int startTask, int endTask) {
    Fold fold = Folds.of(frame.calls(), input);
    neighbours.fold(fold, number, startTask, endTask);
    return fold;
  }

  private Column constant(int startTask, int endTask) {
    Fold fold = foldOf(startTask, endTask);
    return (row, index, results) -> {
      if (index == 0) {
        fold.write(row, results);
      }
    };
  }

  private Column wholeKey() {
    Column total = constant(range.keyStart(), range.keyEnd());
    if (!ordered || frame.calls().stream().noneMatch(Call::checksEachRow)) {
      return total;
    }
    // Spark reaches the total in the window's order, and throws if it overflows on the way.
    Fold onTheWay = foldOf(range.keyStart(), range.task());
    return (row, index, results) -> {
      onTheWay.add(row);
      onTheWay.check();
      total.write(row, index, results);
    };
  }

  private Column running() {
    Fold fold = foldOf(range.keyStart(), range.task());
    return (row, index, results) -> {
      fold.add(row);
      fold.write(row, results);
    };
  }

  /** From the start of the key to a moving edge. */
  private final class Growing implements Column {
    private final Edge.Marker upper;
    private final Fold fold = Folds.of(frame.calls(), input);
    private final Cursor next;

    Growing(Edge.Marker upper) {
      this.upper = upper;
      Neighbours.Halo halo = neighbours.halo(number, frame);
      halo.foldBefore(fold);
      next = halo.open(own.get());
    }

    @Override
    public void write(InternalRow row, long index, InternalRow results) {
      upper.moveTo(row, index);
      boolean changed = index == 0;
      for (InternalRow entering; (entering = next.rowUpTo(upper)) != null; next.advance()) {
        fold.add(entering);
        fold.check();
        changed = true;
      }
      if (changed || readsCurrentRow) {
        fold.write(row, results);
      }
    }
  }

  /** Between two moving edges. Like Spark, it folds the frame afresh whenever that changes. */
  private final class Sliding implements Column {
    private final Edge.Marker lower;
    private final Edge.Marker upper;
    private final Fold fold = Folds.of(frame.calls(), input);
    private final Cursor next = neighbours.halo(number, frame).open(own.get());
    private final ArrayDeque<InternalRow> rows = new ArrayDeque<>();

    Sliding(Edge.Marker lower, Edge.Marker upper) {
      this.lower = lower;
      this.upper = upper;
    }

    @Override
    public void write(InternalRow row, long index, InternalRow results) {
      lower.moveTo(row, index);
      upper.moveTo(row, index);
      boolean changed = index == 0;
      while (!rows.isEmpty() && lower.compare(rows.getFirst(), next.index() - rows.size()) < 0) {
        rows.removeFirst();
        changed = true;
      }
      for (InternalRow entering; (entering = next.rowUpTo(upper)) != null; next.advance()) {
        if (lower.compare(entering, next.index()) >= 0) {
          rows.addLast(entering.copy());
          changed = true;
        }
      }
      if (changed) {
        fold.reset();
        rows.forEach(fold::add);
      }
      if (changed || readsCurrentRow) {
        fold.write(row, results);
      }
    }
  }

  /**
   * From a moving edge to the end of the key. Spark folds the rest of the key for every row. This
   * folds backwards instead, one block of rows at a time, from the state after each block.
   */
  private final class Shrinking implements Column {
    private static final int BLOCK = 1024;

    private final Edge.Marker lower;
    private final Fold fold = Folds.of(frame.calls(), input);
    private final Cursor next;
    private final ArrayDeque<byte[]> afterBlocks = new ArrayDeque<>();
    private final ArrayDeque<Suffix> block = new ArrayDeque<>();
    private final byte[] afterHalo;

    /** A row, and the fold from it to the end of the key. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Suffix(InternalRow row, byte[] state) {}

    Shrinking(Edge.Marker lower) {
      this.lower = lower;
      Neighbours.Halo halo = neighbours.halo(number, frame);
      halo.foldAfter(fold);
      afterHalo = fold.save();

      List<byte[]> blocks = new ArrayList<>();
      for (Cursor rows = halo.open(own.get()); rows.row() != null; ) {
        fold.reset();
        takeBlock(rows).forEach(fold::add);
        blocks.add(fold.save());
      }
      byte[] after = afterHalo;
      for (int i = blocks.size() - 1; i >= 0; i--) {
        afterBlocks.addFirst(after);
        fold.reset();
        fold.merge(blocks.get(i));
        fold.merge(after);
        after = fold.save();
      }
      next = halo.open(own.get());
    }

    private static List<InternalRow> takeBlock(Cursor rows) {
      List<InternalRow> taken = new ArrayList<>();
      for (InternalRow row; taken.size() < BLOCK && (row = rows.row()) != null; rows.advance()) {
        taken.add(row.copy());
      }
      return taken;
    }

    @Override
    public void write(InternalRow row, long index, InternalRow results) {
      lower.moveTo(row, index);
      boolean changed = index == 0;
      while (hasRows() && lower.compare(block.getFirst().row(), next.index() - block.size()) < 0) {
        block.removeFirst();
        changed = true;
      }
      if (changed || readsCurrentRow) {
        fold.reset();
        fold.merge(block.isEmpty() ? afterHalo : block.getFirst().state());
        fold.write(row, results);
      }
    }

    private boolean hasRows() {
      if (block.isEmpty() && next.row() != null) {
        List<InternalRow> rows = takeBlock(next);
        byte[] state = afterBlocks.removeFirst();
        for (int i = rows.size() - 1; i >= 0; i--) {
          fold.reset();
          fold.add(rows.get(i));
          fold.merge(state);
          state = fold.save();
          block.addFirst(new Suffix(rows.get(i), state));
        }
      }
      return !block.isEmpty();
    }
  }
}
