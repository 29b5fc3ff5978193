package dev.unskew.runner.files;

import dev.unskew.core.BadInputException;
import dev.unskew.runner.SparkErrors;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file, a folder or a glob as a table.
 *
 * @param format null to go by the files' names
 * @param options Spark's reader options, which win over whatever is detected
 * @param notes told what was assumed about a file
 */
public record TableReader(
    @Nullable FileFormat format, Map<String, String> options, Consumer<String> notes) {

  /** The same reader, with an option that applies unless the user gave it. */
  public TableReader withDefault(String option, String value) {
    Map<String, String> all = optionsInAnyCase();
    all.putIfAbsent(option, value);
    return new TableReader(format, all, notes);
  }

  /** Makes a view of each path, under its name. */
  public void register(SparkSession session, Map<String, String> pathsByName) {
    pathsByName.forEach((name, path) ->
        read(session, path).createOrReplaceTempView(QuotingUtils.quoteIdentifier(name)));
  }

  public Dataset<Row> read(SparkSession session, String path) {
    return SparkErrors.about(
        path,
        () -> {
          try {
            return read(session, DataFiles.at(path, session.sessionState().newHadoopConf()));
          } catch (IOException problem) {
            throw new BadInputException(path + ": " + problem.getMessage(), problem);
          }
        });
  }

  private Dataset<Row> read(SparkSession session, DataFiles files) throws IOException {
    FileFormat kind = format == null ? formatOf(files) : format;
    Dataset<Row> table =
        switch (kind) {
          case CSV -> CsvTable.read(session, files, optionsInAnyCase(), notes);
          case JSON -> JsonTable.read(session, files, optionsInAnyCase());
          case PARQUET, ORC ->
              session.read().format(kind.toString()).options(options).load(files.pattern());
        };
    int unread = files.files().size() - table.inputFiles().length;
    if (unread > 0) {
      notes.accept(
          "%s: %d of its files are not read; --option recursiveFileLookup=true reads subfolders"
              .formatted(files.name(), unread));
    }
    return table;
  }

  private static FileFormat formatOf(DataFiles files) {
    List<FileFormat> formats =
        files.files().stream()
            .flatMap(file -> FileFormat.ofName(file.getPath().getName()).stream())
            .distinct()
            .toList();
    if (formats.size() > 1) {
      throw new BadInputException(
          "%s: holds several formats %s; choose files with a glob, such as '*.%s'"
              .formatted(files.name(), formats, formats.getFirst()));
    }
    return formats.stream()
        .findFirst()
        .or(() -> FileFormat.ofName(files.name()))
        .orElseThrow(() ->
            new BadInputException(
                files.name()
                    + ": its name does not tell its format;"
                    + " give --input-format parquet, orc, csv or json"));
  }

  private Map<String, String> optionsInAnyCase() {
    Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    copy.putAll(options);
    return copy;
  }
}
