package dev.unskew.eventlog.source;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/**
 * One file of a log, wherever it is kept.
 *
 * @param folder what holds the file, ending in a separator; or empty
 */
public record Part(String folder, String fileName, Opener opener) {
  /** Stands between an archive's path and its entry's. */
  static final String IN_ARCHIVE = "!/";

  /** Opens the file's bytes as they are stored. */
  @FunctionalInterface
  public interface Opener {
    InputStream open() throws IOException;
  }

  static Part at(String path, Opener opener) {
    int name = path.lastIndexOf('/') + 1;
    return new Part(path.substring(0, name), path.substring(name), opener);
  }

  /** The local file that holds it. For a stream, this names no file. */
  public Path file() {
    int archiveEnd = folder.indexOf(IN_ARCHIVE);
    return Path.of(archiveEnd < 0 ? path() : folder.substring(0, archiveEnd));
  }

  public String path() {
    return folder + fileName;
  }
}
