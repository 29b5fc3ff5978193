package dev.unskew.runner.query;

import dev.unskew.core.run.RunResult;
import dev.unskew.runner.Spark;
import java.io.File;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** The incident: events, many with no user, left-joined to users and then summed by user. */
public record Demo(long events) {
  private static final int USERS = 100_000;
  private static final int NULL_PERCENT = 40;
  private static final int SLOTS = 64;
  private static final int WARM_UP_DIVISOR = 4;

  private static final String QUERY =
      """
      SELECT e.user_id, u.segment, sum(e.amount) AS total
      FROM events e LEFT JOIN users u ON e.user_id = u.user_id
      GROUP BY e.user_id, u.segment\
      """;

  /** What is run, in a sentence. */
  public String description() {
    return String.format(
        Locale.ROOT,
        "%,d events, %d%% with a NULL user_id, left-joined to %,d users and summed by user_id.",
        events,
        NULL_PERCENT,
        USERS);
  }

  public RunResult run(Consumer<String> progress) {
    Spark spark =
        new Spark(
            "local[*]",
            Map.of(
                "spark.sql.shuffle.partitions", "200",
                "spark.sql.autoBroadcastJoinThreshold", "-1"));
    return Contest.planningFor(SLOTS, spark)
        .run(session -> {
          // Spark deletes this folder when the JVM exits.
          File scratch = Utils.createTempDir(System.getProperty("java.io.tmpdir"), "unskew-demo");
          progress.accept("warming up the JVM");
          createTables(session, events / WARM_UP_DIVISOR);
          Contest.of(session, () -> runQuery(session, scratch), _ -> {});
          createTables(session, events);
          Contest contest = Contest.of(session, () -> runQuery(session, scratch), progress);
          return new RunResult(
              null, null, contest.unskew().decisions(), contest.compare(SLOTS, true));
        });
  }

  private static void createTables(SparkSession session, long events) {
    session
        .range(0, events, 1, SLOTS)
        .selectExpr(
            "IF(pmod(xxhash64(id, 1), 100) < %s, NULL, pmod(xxhash64(id, 2), %s)) AS user_id"
                .formatted(NULL_PERCENT, USERS),
            "rand(42) * 100 AS amount")
        .createOrReplaceTempView("events");
    session
        .range(0, USERS, 1, 4)
        .selectExpr("id AS user_id", "concat('segment ', id % 7) AS segment")
        .createOrReplaceTempView("users");
  }

  private static Dataset<Row> runQuery(SparkSession session, File scratch) {
    String folder = new File(scratch, UUID.randomUUID().toString()).getPath();
    Dataset<Row> totals = session.sql(QUERY);
    totals.write().parquet(folder);
    return session.read().schema(totals.schema()).parquet(folder);
  }
}
