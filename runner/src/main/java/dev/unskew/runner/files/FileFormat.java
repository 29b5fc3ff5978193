package dev.unskew.runner.files;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of file that hold tables. */
public enum FileFormat {
  PARQUET("parquet|parq|pq"),
  ORC("orc"),
  CSV("csv|tsv|tab|psv"),
  JSON("json|jsonl|ndjson");

  private final String namePattern;

  FileFormat(String extensions) {
    namePattern = "(?is).*\\.(" + extensions + ")(\\.(gz|bz2|zst|lz4|snappy|deflate))?/?";
  }

  /** The format that a file's extension names. */
  static Optional<FileFormat> ofName(String name) {
    return Stream.of(values()).filter(format -> name.matches(format.namePattern)).findFirst();
  }

  /** Spark's name for it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
