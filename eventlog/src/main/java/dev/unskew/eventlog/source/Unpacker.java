package dev.unskew.eventlog.source;

import dev.unskew.core.BadInputException;
import dev.unskew.core.Units;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;

/** Opens the parts of one log as text, and refuses a log that unpacks beyond reason. */
public final class Unpacker {
  private static final int HEAD_BYTES = 4096;
  private static final Pattern EVENT =
      Pattern.compile("\\{ ?\"Event\" ?: ?\"(SparkListener|DBC|org\\.apache\\.spark)");

  /** Real logs unpack to some 10 to 100 times their size. */
  private static final int MAX_RATIO = 500;

  private static final long ANY_RATIO_BYTES = 1L << 30;
  private static final long MAX_BYTES = 1L << 40;

  private long storedBytes;
  private long unpackedBytes;

  /** The lines of {@code part}. */
  public InputStream open(Part part) throws IOException, NotALogException {
    InputStream stored = new Counted(part.opener().open(), bytes -> storedBytes += bytes);
    try {
      BufferedInputStream text = Codecs.unpack(stored);
      // Only a log's first part must prove itself: a later one may be empty, or damaged.
      if (unpackedBytes == 0) {
        String head = Codecs.peek(text, HEAD_BYTES);
        if (!EVENT.matcher(head).find() || head.contains("\0") || head.startsWith("[")) {
          throw new NotALogException(part.path(), head);
        }
      }
      return new Counted(text, bytes -> countUnpacked(bytes, part));
    } catch (IOException | NotALogException | RuntimeException e) {
      stored.close();
      throw e;
    }
  }

  private void countUnpacked(long bytes, Part part) {
    unpackedBytes += bytes;
    if (unpackedBytes > Math.clamp(storedBytes * MAX_RATIO, ANY_RATIO_BYTES, MAX_BYTES)) {
      throw new BadInputException(
          "%s: unpacks to over %s; the limit is %d times its size, and %s in all"
              .formatted(
                  part.path(), Units.bytes(unpackedBytes), MAX_RATIO, Units.bytes(MAX_BYTES)));
    }
  }

  /** Reports the size of each bulk read, which is the only kind that its users make. */
  private static final class Counted extends FilterInputStream {
    private final LongConsumer counter;

    Counted(InputStream in, LongConsumer counter) {
      super(in);
      this.counter = counter;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int read = in.read(buffer, offset, length);
      counter.accept(Math.max(read, 0));
      return read;
    }
  }
}
