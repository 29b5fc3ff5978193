package dev.unskew.bench.tpc;

import static org.apache.spark.sql.functions.col;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;

/** A suite's queries, as Spark's own tests word them, and its tables. */
public enum Suite {
  TPCDS,
  TPCH;

  private static final Path BUILD = Path.of(System.getProperty("unskew.root", "."), "bench/target");

  /** Each query by its name. */
  public Map<String, String> queries() throws IOException {
    Map<String, String> queries = new TreeMap<>();
    try (Stream<Path> files = Files.list(BUILD.resolve("queries").resolve(toString()))) {
      for (Path file : files.toList()) {
        queries.put(file.getFileName().toString().replace(".sql", ""), Files.readString(file));
      }
    }
    return queries;
  }

  /** Makes a view of each table, which is generated as Parquet on first use. Scale 1 is 1 GB. */
  public void register(SparkSession spark, double scale) {
    List<GeneratedTable> tables = this == TPCDS ? GeneratedTable.tpcds() : GeneratedTable.tpch();
    for (GeneratedTable table : tables) {
      Path folder = BUILD.resolve("data", this + "-" + scale, table.name());
      if (!Files.exists(folder.resolve("_SUCCESS"))) {
        generate(spark, table, scale, folder);
      }
      spark.read().parquet(folder.toString()).createOrReplaceTempView(table.name());
    }
  }

  private static void generate(
      SparkSession spark, GeneratedTable table, double scale, Path folder) {
    GeneratedTable.Lines lines = table.lines();
    FlatMapFunction<Long, String> part = number -> lines.of(scale, number.intValue()).iterator();
    List<GeneratedTable.Field> fields = table.fields();
    Column[] columns =
        IntStream.range(0, fields.size())
            .mapToObj(
                i -> col("text").getItem(i).cast(fields.get(i).type()).as(fields.get(i).name()))
            .toArray(Column[]::new);
    spark
        .range(1, GeneratedTable.PARTS + 1, 1, GeneratedTable.PARTS)
        .flatMap(part, Encoders.STRING())
        .selectExpr("transform(split(value, '[|]'), field -> nullif(field, '')) AS text")
        .select(columns)
        .write()
        .mode("overwrite")
        .parquet(folder.toString());
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
