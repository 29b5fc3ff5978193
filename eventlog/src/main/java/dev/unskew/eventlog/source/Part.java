package dev.unskew.eventlog.source;

import java.io.IOException;
import java.io.InputStream;

/**
 * One file of a log, wherever it is kept.
 *
 * @param folder what holds the file, ending in a separator; or empty
 */
public record Part(String folder, String fileName, Opener opener) {
  /** Opens the file's bytes as they are stored. */
  @FunctionalInterface
  public interface Opener {
    InputStream open() throws IOException;
  }

  static Part at(String path, Opener opener) {
    int name = path.lastIndexOf('/') + 1;
    return new Part(path.substring(0, name), path.substring(name), opener);
  }

  public String path() {
    return folder + fileName;
  }
}
