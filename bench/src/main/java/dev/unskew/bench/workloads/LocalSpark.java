package dev.unskew.bench.workloads;

import dev.unskew.UnskewExtension;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** The Spark that benchmarks run on: two cores, loopback only, with the extension loaded. */
public final class LocalSpark {
  private LocalSpark() {}

  public static SparkSession start(Map<String, String> settings) {
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.sql.extensions", UnskewExtension.class.getName())
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.ui.enabled", "false");
    settings.forEach(builder::config);
    return builder.getOrCreate();
  }
}
