package dev.unskew.runner.files;

import dev.unskew.core.BadInputException;
import dev.unskew.runner.SparkErrors;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A folder to save a result in, in the format that its extension names, or else as Parquet.
 *
 * @param overwrite whether an earlier result there may be replaced
 */
public record Destination(String path, boolean overwrite) {

  /** Refuses, before any work, a place where saving this query would destroy something. */
  public void check(Dataset<Row> query) {
    withFileSystem(
        query,
        (fileSystem, target) -> {
          if (!fileSystem.exists(target)) {
            return;
          }
          if (!overwrite) {
            throw new BadInputException(path + ": exists already; --overwrite replaces it");
          }
          for (String input : query.inputFiles()) {
            if ((new Path(URI.create(input)) + "/").startsWith(target + "/")) {
              throw new BadInputException(path + ": the query reads it, so it is not replaced");
            }
          }
          if (!fileSystem.exists(new Path(target, "_SUCCESS"))
              && fileSystem.listStatus(target).length > 0) {
            throw new BadInputException(
                path + ": is not a folder that Spark wrote, so it is not replaced");
          }
        });
  }

  /** Saves the rows under another name first, so that a failure leaves the place as it was. */
  public void save(Dataset<Row> rows) {
    FileFormat format = FileFormat.ofName(path).orElse(FileFormat.PARQUET);
    Map<String, String> options =
        format == FileFormat.CSV
            ? Map.of(
                "header", "true",
                "escape", "\"",
                "sep", path.matches("(?i).*\\.(tsv|tab)/?") ? "\t" : ",",
                "ignoreLeadingWhiteSpace", "false",
                "ignoreTrailingWhiteSpace", "false")
            : Map.of();
    withFileSystem(
        rows,
        (fileSystem, target) -> {
          Path fresh = target.suffix(".new-" + UUID.randomUUID());
          try {
            rows.write().format(format.toString()).options(options).save(fresh.toString());
          } catch (Exception problem) {
            fileSystem.delete(fresh, true);
            throw problem;
          }
          boolean free =
              !fileSystem.exists(target) || (overwrite && fileSystem.delete(target, true));
          if (!free || !fileSystem.rename(fresh, target)) {
            throw new IOException("cannot be replaced; the result is in " + fresh);
          }
        });
  }

  private interface FileWork {
    void run(FileSystem fileSystem, Path target) throws IOException;
  }

  private void withFileSystem(Dataset<Row> rows, FileWork work) {
    try {
      Path target = SparkErrors.about("--write", () -> new Path(path));
      FileSystem fileSystem =
          target.getFileSystem(rows.sparkSession().sessionState().newHadoopConf());
      work.run(fileSystem, fileSystem.makeQualified(target));
    } catch (IOException problem) {
      throw new BadInputException(path + ": " + problem.getMessage(), problem);
    }
  }
}
