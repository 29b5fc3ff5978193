package dev.unskew.bench.workloads;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The workloads' tables, each generated as Parquet on first use and kept for later runs. */
public final class Tables {
  private static final int SAMPLE_ONE_FILE_IN = 8;

  private final SparkSession spark;
  private final Path folder;
  private final Map<String, String> generators = new LinkedHashMap<>();

  public Tables(SparkSession spark, Path definitions, Path folder, long rows) throws IOException {
    this.spark = spark;
    this.folder = folder.resolve(rows + "-rows");
    Sections.of(definitions)
        .forEach((heading, sql) ->
            generators.put(heading.replace("table ", ""), sql.replace("${rows}", rows + "L")));
  }

  /** Makes a view of each table that the workload reads. */
  public void register(Workload workload) {
    tablesOf(workload).forEach((name, table) -> table.createOrReplaceTempView(name));
  }

  /** The folder of one table. */
  public Path folderOf(String name) {
    return generate(name, Objects.requireNonNull(generators.get(name), name));
  }

  /** The same views over a few of each table's files, which is enough to warm the JVM. */
  void registerSample(Workload workload) {
    tablesOf(workload)
        .forEach((name, table) -> {
          String[] files = table.inputFiles();
          String[] sample = Arrays.copyOf(files, 1 + files.length / SAMPLE_ONE_FILE_IN);
          spark.read().parquet(sample).createOrReplaceTempView(name);
        });
  }

  private Map<String, Dataset<Row>> tablesOf(Workload workload) {
    Map<String, Dataset<Row>> tables = new LinkedHashMap<>();
    generators.forEach((name, sql) -> {
      if (Pattern.compile("(FROM|JOIN) " + name + "\\b").matcher(workload.query()).find()) {
        tables.put(name, spark.read().parquet(generate(name, sql).toString()));
      }
    });
    return tables;
  }

  private Path generate(String name, String sql) {
    // The hash keeps an edited generator from finding the old data.
    Path table = folder.resolve(name + "-" + Integer.toHexString(sql.hashCode()));
    if (!Files.exists(table.resolve("_SUCCESS"))) {
      System.err.println("Generating " + table);
      spark.sql(sql).write().mode("overwrite").parquet(table.toString());
    }
    return table;
  }
}
