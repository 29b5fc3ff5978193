package dev.unskew.bench.interfaces;

import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.countDistinct;
import static org.apache.spark.sql.functions.lag;
import static org.apache.spark.sql.functions.levenshtein;
import static org.apache.spark.sql.functions.median;

import dev.unskew.bench.Race;
import dev.unskew.bench.Race.Way;
import dev.unskew.bench.workloads.Tables;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;

/** Each kind of lane through the DataFrame API, on queries that are not among the workloads. */
record DataFrameCases(SparkSession spark, Tables tables, Race race) {
  void run() {
    time(
        "join, then a distinct count",
        () ->
            table("orders")
                .join(table("customers"), "customer_id")
                .groupBy("customer_id", "region")
                .agg(countDistinct("coupon")));
    time(
        "full join hot on the right",
        () -> table("users").join(table("events").drop("page"), "user_id", "full"));
    time(
        "exploding join",
        () ->
            table("people_by_surname")
                .as("a")
                .join(table("people_by_surname").as("b"), "surname")
                .where(levenshtein(col("a.street"), col("b.street")).lt(2))
                .select("a.person_id", "b.born"));
    time(
        "lag",
        () ->
            table("events")
                .select(
                    col("event_id"),
                    lag("amount", 1)
                        .over(Window.partitionBy("user_id").orderBy("ts", "event_id"))));
    time(
        "average of the whole key",
        () ->
            table("events")
                .select(col("event_id"), avg("amount").over(Window.partitionBy("user_id"))));
    time(
        "median",
        () -> table("orders").groupBy("customer_id").agg(median(col("total")), count("ts")));
  }

  private Dataset<Row> table(String name) {
    return spark.read().parquet(tables.folderOf(name).toString());
  }

  private void time(String name, Supplier<Dataset<Row>> query) {
    race.run(name, List.of(way("default", false, query), way("unskew", true, query)));
  }

  private Way way(String name, boolean enabled, Supplier<Dataset<Row>> query) {
    return Way.of(
        name,
        () -> {
          spark.conf().set("spark.unskew.enabled", enabled);
          return query.get();
        });
  }
}
