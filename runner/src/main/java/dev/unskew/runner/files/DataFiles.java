package dev.unskew.runner.files;

import dev.unskew.core.BadInputException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.spark.sql.execution.datasources.CodecStreams;

/**
 * The files that a path stands for, on any file system that Hadoop knows.
 *
 * @param name the path as the user typed it
 * @param pattern the same path as Spark reads it, which is as a glob
 * @param files at least one, and none empty
 */
record DataFiles(String name, String pattern, List<FileStatus> files, Configuration hadoop) {

  static DataFiles at(String name, Configuration hadoop) throws IOException {
    Path path = new Path(name);
    FileSystem fileSystem = path.getFileSystem(hadoop);
    String pattern = fileSystem.exists(path) ? name.replaceAll("[\\\\{}\\[\\]*?]", "\\\\$0") : name;
    FileStatus[] matches = fileSystem.globStatus(new Path(pattern));
    if (matches == null || matches.length == 0) {
      throw new BadInputException(name + ": no such file or folder");
    }
    List<FileStatus> files = new ArrayList<>();
    for (FileStatus match : matches) {
      if (match.isFile() && isHidden(match)) {
        throw new BadInputException(
            match.getPath().getName() + ": Spark skips files whose names start with _ or a dot");
      }
      collect(match, fileSystem, files);
    }
    if (files.isEmpty()) {
      throw new BadInputException(name + ": is empty");
    }
    return new DataFiles(name, pattern, files, hadoop);
  }

  /** What to call one of the files in a message. */
  String nameOf(FileStatus file) {
    return files.size() == 1 ? name : file.getPath().toString();
  }

  /** A file's content, decompressed. */
  InputStream open(FileStatus file) {
    return CodecStreams.createInputStream(hadoop, file.getPath());
  }

  /** Up to so many bytes from a file's end; none if it is compressed. */
  byte[] tail(FileStatus file, int bytes) throws IOException {
    if (new CompressionCodecFactory(hadoop).getCodec(file.getPath()) != null) {
      return new byte[0];
    }
    try (FSDataInputStream in = file.getPath().getFileSystem(hadoop).open(file.getPath())) {
      in.seek(Math.max(0, file.getLen() - bytes));
      return in.readAllBytes();
    }
  }

  private static void collect(FileStatus entry, FileSystem fileSystem, List<FileStatus> files)
      throws IOException {
    if (entry.isFile()) {
      if (entry.getLen() > 0) {
        files.add(entry);
      }
      return;
    }
    FileStatus[] children = fileSystem.listStatus(entry.getPath());
    Arrays.sort(children);
    for (FileStatus child : children) {
      String name = child.getPath().getName();
      if (name.equals("_delta_log") || name.equals(".hoodie") || name.endsWith(".metadata.json")) {
        throw new BadInputException(
            entry.getPath()
                + ": belongs to a Delta, Hudi or Iceberg table, whose files include deleted rows;"
                + " read it through its catalog");
      }
      if (!isHidden(child)) {
        collect(child, fileSystem, files);
      }
    }
  }

  /** By Spark's rule. */
  private static boolean isHidden(FileStatus entry) {
    String name = entry.getPath().getName();
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }
}
