package dev.unskew.integration.memory;

import dev.unskew.Decisions;
import dev.unskew.bench.workloads.LocalSpark;
import dev.unskew.core.Decision;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Runs each argument as a query, in a JVM whose options hold the heap's cap and any settings. */
final class CappedJob {
  private CappedJob() {}

  public static void main(String[] queries) throws IOException {
    Map<String, String> settings =
        Map.of("spark.default.parallelism", "64", "spark.sql.autoBroadcastJoinThreshold", "-1");
    try (SparkSession spark = LocalSpark.start(settings)) {
      for (String query : queries) {
        int earlier = Decisions.of(spark).size();
        System.out.println("rows: " + spark.sql(query).collectAsList());
        System.out.println(
            "rules: "
                + Decisions.of(spark).stream()
                    .skip(earlier)
                    .filter(decision -> decision.outcome() == Decision.Outcome.SPLIT)
                    .flatMap(decision -> decision.rules().stream())
                    .toList());
      }
      Path status = Path.of("/proc/self/status");
      if (Files.exists(status)) {
        Files.readAllLines(status).stream()
            .filter(line -> line.startsWith("VmHWM"))
            .forEach(System.out::println);
      }
    }
  }
}
