package dev.unskew.cli.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Reads and writes the bytes of logs. */
final class Logs {
  interface Codec {
    OutputStream wrap(OutputStream out) throws IOException;
  }

  private Logs() {}

  /** The text of a plain or zstd file, or of a folder with one such log. */
  static String text(Path path) {
    try (Stream<Path> files = Files.walk(path)) {
      Path log =
          files
              .filter(Files::isRegularFile)
              .filter(file -> !file.getFileName().toString().matches("(\\.|appstatus_).*"))
              .findFirst()
              .orElseThrow();
      try (InputStream stored = Files.newInputStream(log);
          InputStream in =
              log.toString().endsWith(".zstd") ? new ZstdInputStream(stored) : stored) {
        return new String(in.readAllBytes(), UTF_8);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static byte[] pack(byte[] bytes, Codec codec) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = codec.wrap(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  static byte[] zip(Map<String, byte[]> files) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(packed)) {
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue());
      }
    }
    return packed.toByteArray();
  }
}
