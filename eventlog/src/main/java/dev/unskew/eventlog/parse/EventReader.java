package dev.unskew.eventlog.parse;

import dev.unskew.core.BadInputException;
import dev.unskew.core.Units;
import dev.unskew.eventlog.model.Event;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Reads a stream's events in order, while other threads parse the chunks ahead. */
public final class EventReader implements AutoCloseable {
  /** A line holds a whole plan, twice over. */
  private static final int MAX_LINE_BYTES = 256 << 20;

  private static final int CHUNK_BYTES = 1 << 20;

  /** More parsers than this outrun the one thread that unpacks. */
  private static final int THREADS = Math.min(Runtime.getRuntime().availableProcessors(), 8);

  private static final ExecutorService PARSERS =
      Executors.newFixedThreadPool(
          THREADS, Thread.ofPlatform().name("parser-", 0).daemon().stackSize(8 << 20).factory());

  private record Chunk(ByteBuffer buffer, Future<List<Event>> events) {}

  private final String name;
  private final InputStream in;
  private final Deque<Chunk> ahead = new ArrayDeque<>();
  private final Deque<byte[]> spareBuffers = new ArrayDeque<>();
  private byte[] unfinishedLine = {};
  private long bytesAhead;
  private boolean exhausted;
  private boolean endsInsideLine;
  private @Nullable IOException breakage;

  public EventReader(String name, InputStream in) {
    this.name = name;
    this.in = in;
  }

  /** The next run of events, one for each line; null after the last. */
  public @Nullable List<Event> next() {
    while (!exhausted && bytesAhead < 3L * THREADS * CHUNK_BYTES) {
      readChunk();
    }
    Chunk chunk = ahead.poll();
    if (chunk == null) {
      return null;
    }
    List<Event> events = await(chunk.events());
    byte[] bytes = chunk.buffer().array();
    bytesAhead -= bytes.length;
    if (bytes.length == CHUNK_BYTES) {
      spareBuffers.push(bytes);
    }
    if (ahead.isEmpty() && exhausted && endsInsideLine) {
      // Half a line at the very end is a cut, not damage.
      endsInsideLine = !events.isEmpty() && events.getLast() instanceof Event.Damaged;
      return endsInsideLine ? events.subList(0, events.size() - 1) : events;
    }
    return events;
  }

  /** Once every event is read: how the stream broke off, or null if it ended cleanly. */
  public @Nullable String cut() {
    if (breakage != null) {
      return "cannot be read to its end (" + breakage.getMessage() + ")";
    }
    return endsInsideLine ? "stops in the middle of a line" : null;
  }

  private void readChunk() {
    byte[] bytes = spareBuffers.isEmpty() ? new byte[CHUNK_BYTES] : spareBuffers.pop();
    int length = unfinishedLine.length;
    if (length >= bytes.length) {
      bytes = new byte[length + CHUNK_BYTES];
    }
    System.arraycopy(unfinishedLine, 0, bytes, 0, length);
    int end;
    while (true) {
      int searched = length;
      length = fill(bytes, length);
      end = exhausted ? length : lastLineEnd(bytes, searched, length);
      if (exhausted || end > 0) {
        break;
      }
      if (length >= MAX_LINE_BYTES) {
        throw new BadInputException(name + ": has a line over " + Units.bytes(MAX_LINE_BYTES));
      }
      bytes = Arrays.copyOf(bytes, Math.min(2 * length, MAX_LINE_BYTES));
    }
    unfinishedLine = Arrays.copyOfRange(bytes, end, length);
    endsInsideLine = end > 0 && bytes[end - 1] != '\n';
    if (endsInsideLine) {
      bytes[end++] = '\n'; // The stream ended before the buffer did, so there is room.
    }
    bytesAhead += bytes.length;
    ahead.add(
        new Chunk(ByteBuffer.wrap(bytes), PARSERS.submit(new ChunkParser(bytes, end)::parse)));
  }

  private int fill(byte[] bytes, int from) {
    int length = from;
    try {
      while (length < bytes.length && !exhausted) {
        int read = in.read(bytes, length, bytes.length - length);
        exhausted = read < 0;
        length += Math.max(read, 0);
      }
    } catch (IOException e) {
      breakage = e;
      exhausted = true;
    }
    return length;
  }

  private static int lastLineEnd(byte[] bytes, int from, int to) {
    for (int i = to - 1; i >= from; i--) {
      if (bytes[i] == '\n') {
        return i + 1;
      }
    }
    return 0;
  }

  private List<Event> await(Future<List<Event>> events) {
    try {
      return events.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while reading " + name, e);
    } catch (ExecutionException e) {
      throw switch (e.getCause()) {
        case JsonScanner.TooDeepException _ ->
            new BadInputException(
                name + ": has JSON nested over " + JsonScanner.MAX_NESTING + " levels deep", e);
        case Error error -> throw error;
        case null, default -> new IllegalStateException(name + ": " + e.getCause(), e);
      };
    }
  }

  @Override
  public void close() throws IOException {
    ahead.forEach(chunk -> chunk.events().cancel(false));
    in.close();
  }
}
