package dev.unskew.window;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;

/**
 * What the other ranges of a key need to know of one.
 *
 * @param tiesStart as in its {@link Range}
 * @param peerGroups how many distinct order keys it has, if a dense rank needs that
 * @param frames one for each of the window's frames
 */
record Summary(int task, int tiesStart, long rows, long peerGroups, List<OfFrame> frames) {
  /**
   * A range as one frame sees it. Its tail is the rows that later ranges' frames begin or end in,
   * and its head likewise for earlier ranges. Both travel beside the summary.
   *
   * @param all the fold of its rows
   * @param body the fold of those before the tail, or after the head, whichever the frame needs
   */
  @SuppressWarnings("ArrayRecordComponent")
  record OfFrame(long tailRows, long headRows, byte[] all, byte[] body) {}

  /** The summary as a row of one binary column. */
  UnsafeRow toRow() {
    int size = frames.stream().mapToInt(frame -> 24 + frame.all.length + frame.body.length).sum();
    ByteBuffer bytes = ByteBuffer.allocate(24 + size);
    bytes.putInt(task).putInt(tiesStart).putLong(rows).putLong(peerGroups);
    for (OfFrame frame : frames) {
      bytes.putLong(frame.tailRows).putLong(frame.headRows);
      bytes.putInt(frame.all.length).put(frame.all).putInt(frame.body.length).put(frame.body);
    }
    UnsafeRowWriter writer = new UnsafeRowWriter(1);
    writer.resetRowWriter();
    writer.write(0, bytes.array());
    return writer.getRow();
  }

  /** Reads a row that the shuffle has given the halos' number of columns. */
  static Summary fromRow(InternalRow shuffled) {
    byte[] whole = ((UnsafeRow) shuffled).getBytes();
    UnsafeRow row = new UnsafeRow(1);
    row.pointTo(whole, whole.length);
    ByteBuffer bytes = ByteBuffer.wrap(row.getBinary(0));
    Summary summary =
        new Summary(
            bytes.getInt(), bytes.getInt(), bytes.getLong(), bytes.getLong(), new ArrayList<>());
    while (bytes.hasRemaining()) {
      summary.frames.add(new OfFrame(bytes.getLong(), bytes.getLong(), sized(bytes), sized(bytes)));
    }
    return summary;
  }

  private static byte[] sized(ByteBuffer bytes) {
    byte[] part = new byte[bytes.getInt()];
    bytes.get(part);
    return part;
  }
}
