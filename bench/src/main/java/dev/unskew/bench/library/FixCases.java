package dev.unskew.bench.library;

import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.sum;

import dev.unskew.bench.Race;
import dev.unskew.bench.workloads.Workload;
import dev.unskew.library.SkewJoin;
import dev.unskew.library.Unskew;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The library's joins, told the hot keys and finding them, beside the workloads' fixes by hand. */
final class FixCases {
  static final List<String> WORKLOADS =
      List.of("join-guest", "join-null-enrich", "join-null-then-group");

  private FixCases() {}

  static void run(SparkSession spark, Workload workload, Race race) {
    Dataset<Row> events = spark.table("events");
    SkewJoin withUsers = Unskew.join(events, spark.table("users")).on("user_id").type("left");
    SkewJoin withCustomers =
        Unskew.join(spark.table("orders"), spark.table("customers"))
            .on("customer_id")
            .saltBy("order_id");
    Case fix =
        switch (workload.name()) {
          case "join-guest" ->
              new Case(
                  withCustomers.hotKeys(-1).salts(64),
                  withCustomers,
                  join -> join.salted().select("order_id", "total", "region"));
          case "join-null-enrich" ->
              new Case(
                  withUsers.hotKeys("svc-healthcheck"),
                  withUsers,
                  join ->
                      join.split()
                          .select(
                              "event_id",
                              "user_id",
                              "ts",
                              "amount",
                              "page",
                              "segment",
                              "age_days"));
          default ->
              new Case(
                  withUsers.hotKeys("svc-healthcheck"),
                  withUsers,
                  join -> join.split().groupBy("user_id").agg(sum("amount"), max("segment")));
        };
    race.run(
        workload.name(),
        List.of(
            Race.Way.of("by hand", () -> spark.sql(workload.byHand().orElseThrow())),
            Race.Way.of("library, told the keys", () -> fix.query().apply(fix.told())),
            Race.Way.of("library, finding them", () -> fix.query().apply(fix.untold()))));
  }

  private record Case(SkewJoin told, SkewJoin untold, Function<SkewJoin, Dataset<Row>> query) {}
}
