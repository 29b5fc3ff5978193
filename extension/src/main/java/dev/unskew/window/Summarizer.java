package dev.unskew.window;

import static dev.unskew.spark.Scala.seq;

import dev.unskew.aggregate.Fold;
import dev.unskew.exec.RowSource;
import dev.unskew.exec.Shuffles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.jspecify.annotations.Nullable;
import scala.Product2;
import scala.collection.Iterator;

/** The first pass over a range: writes its summary, heads and tails to the {@link Mail}. */
final class Summarizer {
  private static final byte[] NOTHING = {};

  private final WindowFunctions functions;
  private final Range range;

  /** Where the row that was last given out goes. */
  private int channel;

  Summarizer(WindowFunctions functions, Range range) {
    this.functions = functions;
    this.range = range;
  }

  Iterator<Product2<Object, InternalRow>> summarize(RowSource source) {
    boolean sharesRows = functions.frames.stream().anyMatch(Frame::sharesRows);
    RowStore store = sharesRows ? new RowStore(source) : null;
    Tally[] tallies = new Tally[functions.frames.size()];
    Arrays.setAll(tallies, i -> new Tally(functions.frames.get(i), store));
    Summary summary = scan(store == null ? source : store.open(), tallies);

    List<Letter> letters = new ArrayList<>();
    letters.add(new Letter(Mail.SUMMARIES, () -> RowSource.of(List.of(summary.toRow()))));
    for (int i = 0; store != null && i < tallies.length; i++) {
      Tally tally = tallies[i];
      letters.add(new Letter(Mail.heads(i), () -> store.open(0, tally.headRows)));
      letters.add(
          new Letter(Mail.tails(i), () -> store.open(store.size() - tally.tailRows, store.size())));
    }
    RowSource rows =
        RowSource.concat(
            letters,
            letter -> {
              channel = letter.channel();
              return letter.rows().get();
            });
    return Shuffles.address(rows, row -> channel);
  }

  private record Letter(int channel, Supplier<RowSource> rows) {}

  private Summary scan(RowSource rows, Tally[] tallies) {
    BaseOrdering peers =
        functions.has(Rank.Kind.DENSE_RANK)
            ? RowOrdering.create(seq(functions.order), seq(functions.input))
            : null;
    InternalRow peer = null;
    long peerGroups = 0;
    long count = 0;
    for (InternalRow row = rows.next(); row != null; row = rows.next(), count++) {
      for (Tally tally : tallies) {
        tally.add(row, count);
      }
      if (peers != null && (peer == null || peers.compare(peer, row) != 0)) {
        peer = row.copy();
        peerGroups++;
      }
    }
    return new Summary(
        range.task(),
        range.tiesStart(),
        count,
        peerGroups,
        Arrays.stream(tallies).map(Tally::result).toList());
  }

  /** One frame's part of the summary. */
  private final class Tally {
    private final Frame frame;
    private final @Nullable Fold all;
    private final @Nullable Fold body;
    private final Edge.@Nullable Marker tailStart;
    private final Edge.@Nullable Marker headEnd;
    private int tailRows;
    private int headRows;

    Tally(Frame frame, @Nullable RowStore store) {
      this.frame = frame;
      all = frame.slides() ? null : Folds.of(frame.calls(), functions.input);
      body =
          frame.slides() || !frame.sharesRows() ? null : Folds.of(frame.calls(), functions.input);
      tailStart = store == null ? null : marker(frame.reachBack(), store, store.size() - 1);
      headEnd = store == null ? null : marker(frame.reachAhead(), store, 0);
    }

    /** No frame of another range reaches further into this one than its outermost row's does. */
    private Edge.@Nullable Marker marker(@Nullable Edge edge, RowStore store, int outermost) {
      if (edge == null || store.size() == 0) {
        return null;
      }
      Edge.Marker marker = edge.marker(functions.input);
      marker.moveTo(store.get(outermost), outermost);
      return marker;
    }

    void add(InternalRow row, long index) {
      boolean inTail = tailStart != null && tailStart.compare(row, index) >= 0;
      boolean inHead = headEnd != null && headEnd.compare(row, index) <= 0;
      tailRows += inTail ? 1 : 0;
      headRows += inHead ? 1 : 0;
      if (all != null) {
        all.add(row);
      }
      if (body != null && !(frame.lower() == null ? inTail : inHead)) {
        body.add(row);
      }
    }

    Summary.OfFrame result() {
      return new Summary.OfFrame(
          tailRows,
          headRows,
          all == null ? NOTHING : all.save(),
          body == null ? NOTHING : body.save());
    }
  }
}
