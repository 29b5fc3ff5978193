package dev.unskew.cli;

import dev.unskew.core.BadInputException;
import dev.unskew.report.Printable;
import dev.unskew.runner.Spark;
import dev.unskew.runner.files.FileFormat;
import dev.unskew.runner.files.TableReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say where Spark runs and how it reads files. */
final class SparkOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command = CommandSpec.create();

  @Option(
      names = "--table",
      paramLabel = "NAME=PATH",
      description = "A Parquet, ORC, CSV or JSON file, folder or glob, by its name in the SQL.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--input-format",
      paramLabel = "parquet|orc|csv|json",
      description = "The files' format. Default: what their names say.")
  @Nullable FileFormat inputFormat;

  @Option(
      names = "--option",
      paramLabel = "KEY=VALUE",
      description = "One of Spark's reader options, such as header=false.")
  Map<String, String> readerOptions = new LinkedHashMap<>();

  @Option(
      names = "--master",
      paramLabel = "URL",
      description = "The Spark to run on, such as spark://HOST:7077. Default: an embedded one.")
  String master = "local[*]";

  @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "A Spark setting.")
  Map<String, String> settings = new LinkedHashMap<>();

  /** Prints a line of progress, which belongs on standard error. */
  static Consumer<String> progress(CommandSpec command) {
    return text -> command.commandLine().getErr().println("unskew: " + Printable.line(text));
  }

  Spark spark() {
    return new Spark(master, settings);
  }

  TableReader reader() {
    return new TableReader(inputFormat, readerOptions, progress(command));
  }

  Map<String, String> tables() {
    Map<String, String> paths = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String table : tables) {
      String[] parts = table.split("=", 2);
      if (parts.length < 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
        throw new BadInputException("--table " + table + ": expected NAME=PATH");
      }
      if (paths.put(parts[0], parts[1]) != null) {
        throw new BadInputException("--table " + table + ": that name is taken");
      }
    }
    return paths;
  }

  /** These inputs and the tables, none of which a report may overwrite. */
  List<Path> inputsWith(String... others) {
    return Stream.concat(Stream.of(others), tables().values().stream()).map(Path::of).toList();
  }
}
