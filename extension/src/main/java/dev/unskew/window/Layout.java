package dev.unskew.window;

import dev.unskew.exec.HashRouting.Run;
import dev.unskew.sample.Sampler.Drawn;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * How one hot partition's rows are dealt to its tasks: each hot key is cut into ranges along its
 * order, and the other keys stay whole.
 *
 * @param hotKeys in the order of their keys
 * @param wholeKeys the tasks for the other keys
 */
record Layout(List<HotKey> hotKeys, Run wholeKeys) implements Serializable {
  /** Tying rows get ranges of their own from this many times a range's size. */
  private static final double HEAVY_TIES = 1.5;

  /** A key is cut from this many times a range's size. */
  private static final double HOT_KEY = 0.5;

  /**
   * Ends a range.
   *
   * @param task the range that ends here
   * @param tieTasks how many of the next tasks share the rows that tie with {@code row}; if none,
   *     they belong to the range that ends
   */
  record Bound(InternalRow row, int task, int tieTasks) implements Serializable {}

  /** A key and its tasks. The last of them takes the rows beyond the last bound. */
  record HotKey(InternalRow row, List<Bound> bounds, int start, int end) implements Serializable {
    void forEachRange(Consumer<Range> action) {
      for (Bound bound : bounds) {
        int ties = bound.task() + 1;
        action.accept(new Range(bound.task(), start, end, bound.task(), ties));
        for (int task = ties; task < ties + bound.tieTasks(); task++) {
          action.accept(new Range(task, start, end, ties, ties + bound.tieTasks()));
        }
      }
      action.accept(new Range(end - 1, start, end, end - 1, end));
    }
  }

  /** Rows that compare equal, and the bytes that they stand for. */
  private record Group(List<Drawn<InternalRow>> rows, double bytes) {
    InternalRow first() {
      return rows.get(0).value();
    }
  }

  private record Key(Group all, List<Group> peers) {}

  /**
   * Deals {@code tasks} out evenly by a sample of the partition.
   *
   * @param hasOneKey whether the window has no PARTITION BY
   */
  static Layout of(
      List<Drawn<InternalRow>> sample,
      Run tasks,
      boolean hasOneKey,
      Comparator<InternalRow> byKey,
      Comparator<InternalRow> byOrder) {
    List<Key> keys =
        groups(sample, byKey).stream()
            .map(key -> new Key(key, groups(key.rows(), byOrder)))
            .toList();
    double total = keys.stream().mapToDouble(key -> key.all().bytes()).sum();
    for (double size = total / tasks.count(); size > 0 && size < 1.9 * total; size *= 1.03) {
      List<HotKey> hotKeys = new ArrayList<>();
      int next = tasks.first();
      double otherBytes = 0;
      for (Key key : keys) {
        if (key.all().bytes() > HOT_KEY * size) {
          hotKeys.add(cut(key, size, next));
          next = hotKeys.get(hotKeys.size() - 1).end();
        } else {
          otherBytes += key.all().bytes();
        }
      }
      int left = tasks.first() + tasks.count() - next;
      if (left >= (hasOneKey ? 0 : Math.max(1, otherBytes / size))) {
        return new Layout(hotKeys, new Run(next, left));
      }
    }
    return new Layout(List.of(), hasOneKey ? new Run(tasks.first(), 1) : tasks);
  }

  private static HotKey cut(Key key, double largest, int start) {
    double size = key.all().bytes() / Math.ceil(key.all().bytes() / largest - 1e-9);
    List<Bound> bounds = new ArrayList<>();
    int task = start;
    double filled = 0;
    for (int i = 0; i < key.peers().size(); i++) {
      Group peers = key.peers().get(i);
      if (peers.bytes() > HEAVY_TIES * largest) {
        int tieTasks = (int) Math.ceil(peers.bytes() / largest);
        bounds.add(new Bound(peers.first(), task, tieTasks));
        task += 1 + tieTasks;
        filled = 0;
      } else {
        filled += peers.bytes();
        if (filled >= size && i < key.peers().size() - 1) {
          bounds.add(new Bound(peers.first(), task++, 0));
          filled = Math.min(filled - size, size / 2);
        }
      }
    }
    return new HotKey(key.all().first(), bounds, start, task + 1);
  }

  private static List<Group> groups(List<Drawn<InternalRow>> rows, Comparator<InternalRow> order) {
    List<Drawn<InternalRow>> sorted = new ArrayList<>(rows);
    sorted.sort((a, b) -> order.compare(a.value(), b.value()));
    List<Group> groups = new ArrayList<>();
    int start = 0;
    double bytes = 0;
    for (int end = 1; end <= sorted.size(); end++) {
      bytes += sorted.get(end - 1).bytes();
      if (end == sorted.size()
          || order.compare(sorted.get(start).value(), sorted.get(end).value()) != 0) {
        groups.add(new Group(sorted.subList(start, end), bytes));
        start = end;
        bytes = 0;
      }
    }
    return groups;
  }
}
