package dev.unskew.window;

import static dev.unskew.spark.Scala.seq;

import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.jspecify.annotations.Nullable;

/** Every rank of a window, from a row's position in its range and the other ranges' counts. */
final class RankColumn implements Column {
  private final Rank[] ranks;
  private final Range range;
  private final long rowsBefore;
  private final long rowsInKey;
  private final @Nullable BaseOrdering byOrder;
  private final @Nullable Cursor ahead;
  private @Nullable InternalRow peer;

  // Of the current row's peers: the rows before them, the rows up to their last, and their number.
  private long peersStart;
  private long peersEnd;
  private long denseRank;

  RankColumn(WindowFunctions functions, Neighbours neighbours, Supplier<RowStore> own) {
    ranks = functions.ranks.toArray(Rank[]::new);
    range = neighbours.range;
    rowsBefore = neighbours.rowsBefore(range.task());
    rowsInKey = neighbours.rowsBefore(range.keyEnd());
    peersStart = neighbours.rowsBefore(range.tiesStart());
    peersEnd = neighbours.rowsBefore(range.tiesEnd());
    denseRank = peerGroupsBefore(neighbours) + (range.isAllTies() ? 1 : 0);
    boolean findsPeers =
        !range.isAllTies()
            && functions.ranks.stream()
                .anyMatch(
                    rank -> rank.kind() != Rank.Kind.ROW_NUMBER && rank.kind() != Rank.Kind.NTILE);
    byOrder = findsPeers ? RowOrdering.create(seq(functions.order), seq(functions.input)) : null;
    ahead =
        findsPeers && functions.has(Rank.Kind.CUME_DIST) ? new Cursor(own.get().open(), 0) : null;
  }

  /** Ranges that share their ties count once between them. */
  private static long peerGroupsBefore(Neighbours neighbours) {
    long groups = 0;
    int countedTies = -1;
    for (int task = neighbours.range.keyStart(); task < neighbours.range.tiesStart(); task++) {
      Summary summary = neighbours.summary(task);
      if (summary.rows() > 0 && summary.tiesStart() != countedTies) {
        groups += summary.peerGroups();
        countedTies = summary.tiesStart();
      }
    }
    return groups;
  }

  @Override
  public void write(InternalRow row, long index, InternalRow results) {
    long position = rowsBefore + index;
    if (byOrder != null && (peer == null || byOrder.compare(peer, row) != 0)) {
      enterPeers(row, position, byOrder);
    }
    for (Rank rank : ranks) {
      int field = rank.field();
      switch (rank.kind()) {
        case ROW_NUMBER -> results.setInt(field, Math.toIntExact(position + 1));
        case NTILE -> results.setInt(field, tile(position, rank.buckets()));
        case RANK -> results.setInt(field, Math.toIntExact(peersStart + 1));
        case DENSE_RANK -> results.setInt(field, Math.toIntExact(denseRank));
        case PERCENT_RANK ->
            results.setDouble(field, rowsInKey > 1 ? (double) peersStart / (rowsInKey - 1) : 0);
        case CUME_DIST -> results.setDouble(field, (double) peersEnd / rowsInKey);
      }
    }
  }

  private void enterPeers(InternalRow first, long position, BaseOrdering order) {
    peer = first.copy();
    peersStart = position;
    denseRank++;
    if (ahead != null) {
      for (InternalRow row = ahead.row(); row != null && order.compare(row, first) <= 0; ) {
        ahead.advance();
        row = ahead.row();
      }
      peersEnd = rowsBefore + ahead.index();
    }
  }

  /** The first tiles take one more row each, until the remainder is used up. */
  private int tile(long position, int buckets) {
    long size = rowsInKey / buckets;
    long largeTiles = rowsInKey % buckets;
    long inLargeTiles = largeTiles * (size + 1);
    return (int)
        (1
            + (position < inLargeTiles
                ? position / (size + 1)
                : largeTiles + (position - inLargeTiles) / size));
  }
}
