package dev.unskew.bench.library;

import static org.apache.spark.sql.functions.col;

import dev.unskew.bench.Race;
import dev.unskew.core.keys.KeyProfile;
import dev.unskew.library.Keys;
import dev.unskew.library.Unskew;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The key profile, beside a grouped count that is ordered and limited, and a count of all. */
final class KeyCases {
  private KeyCases() {}

  static void run(SparkSession spark, Race race) {
    run(race, "a million text keys", spark.table("events"), "user_id");
    run(race, "a million number keys", spark.table("orders"), "customer_id");
    run(race, "nearly all distinct", spark.table("orders"), "ts");
    run(race, "few text keys", spark.table("orders"), "coupon");
    run(race, "few number keys", spark.table("events"), "amount % 20");
  }

  private static void run(Race race, String name, Dataset<Row> table, String key) {
    Keys keys = Unskew.keys(table, key);
    race.run(
        name,
        List.of(
            way("usual", () -> usual(table, key)),
            way("profile", () -> answer(keys.profile())),
            way("profile, exact", () -> answer(keys.exact().profile())),
            way("profile, with bytes", () -> answer(keys.withBytes().profile()))));
  }

  private static Race.Way way(String name, Supplier<Object> answer) {
    return new Race.Way(name, answer, () -> Objects.requireNonNull(answer.get()));
  }

  private static Object usual(Dataset<Row> table, String key) {
    List<Row> top =
        table
            .selectExpr(key + " AS k")
            .groupBy("k")
            .count()
            .orderBy(col("count").desc())
            .takeAsList(10);
    return answer(table.count(), top.getFirst().getLong(1));
  }

  private static Object answer(KeyProfile profile) {
    return answer(profile.rows(), profile.keys().isEmpty() ? 0 : profile.keys().getFirst().count());
  }

  /** The rows, and the top key's share to a tenth of a percent. */
  private static Object answer(long rows, long topCount) {
    return List.of(rows, Math.round(1000.0 * topCount / rows));
  }
}
