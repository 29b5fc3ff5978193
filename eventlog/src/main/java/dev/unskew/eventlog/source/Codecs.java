package dev.unskew.eventlog.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.ning.compress.lzf.LZFInputStream;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4BlockInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.SnappyError;
import org.xerial.snappy.SnappyInputStream;

/** Unpacks Spark's codecs and gzip. People rename files, so the first bytes choose the codec. */
final class Codecs {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Spark's codec, and a user's gzip around it. */
  private static final int MAX_LAYERS = 2;

  private Codecs() {}

  static BufferedInputStream unpack(InputStream stored) throws IOException {
    BufferedInputStream in = new BufferedInputStream(stored, BUFFER_BYTES);
    for (int layer = 0; layer < MAX_LAYERS; layer++) {
      InputStream unpacked = decoder(peek(in, 8), in);
      if (unpacked == null) {
        break;
      }
      in = new BufferedInputStream(unpacked, BUFFER_BYTES);
    }
    return in;
  }

  /** The next bytes, one character each, which stay unread. */
  static String peek(BufferedInputStream in, int bytes) throws IOException {
    in.mark(bytes);
    byte[] head = in.readNBytes(bytes);
    in.reset();
    return new String(head, ISO_8859_1);
  }

  private static @Nullable InputStream decoder(String head, InputStream in) throws IOException {
    if (head.startsWith("(\265/\375")) {
      return new ZstdInputStreamNoFinalizer(in);
    }
    if (head.startsWith("\037\213")) {
      return new GZIPInputStream(in, BUFFER_BYTES);
    }
    if (head.startsWith("LZ4Block")) {
      return LZ4BlockInputStream.newBuilder()
          .withDecompressor(LZ4Factory.safeInstance().safeDecompressor())
          .withStopOnEmptyBlock(false)
          .build(in);
    }
    if (head.startsWith("\202SNAPPY\0")) {
      return new SnappyInputStream(in) {
        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
          try {
            return super.read(buffer, offset, length);
          } catch (SnappyError corruptBlock) {
            throw new IOException(corruptBlock.getMessage(), corruptBlock);
          }
        }
      };
    }
    return head.startsWith("ZV\0") || head.startsWith("ZV\1") ? new LZFInputStream(in) : null;
  }
}
