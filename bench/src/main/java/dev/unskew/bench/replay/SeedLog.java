package dev.unskew.bench.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;

/** The log of one real query, which makes larger logs by repeating it under new ids and times. */
final class SeedLog {
  private static final String QUERY =
      """
      SELECT region, count(*), max(page), count(pause) FROM (
        SELECT region, page, IF(id = 0, reflect('java.lang.Thread', 'sleep', 2000L), NULL) pause
        FROM (SELECT id, IF(id % 2 = 0, 0, id) user_id, md5(string(id)) page FROM range(0, 2000000, 1, 20))
        JOIN (SELECT id uid, id % 5000 region FROM range(0, 200000, 1, 4)) ON user_id = uid)
      GROUP BY region\
      """;

  private static final Pattern SHIFTED =
      Pattern.compile(
          "\"(?:(Task ID)|((?:Launch|Finish|Submission|Completion) Time|time|Timestamp)"
              + "|Stage IDs?|Parent IDs|RDD ID|Job ID|(?:e|rootE)xecutionId"
              + "|spark\\.sql\\.execution\\.(?:root\\.)?id)\":[\"\\[]?([\\d,]*\\d)");
  private static final long ID_STEP = 1000;
  private static final long TASK_ID_STEP = 100_000;
  private static final long TIME_STEP = 3_600_000;

  /** Text, then a number that grows by {@code step} with each copy. */
  private static final class Piece {
    final byte[] text;
    final long number;
    final long step;

    Piece(String text, long number, long step) {
      this.text = text.getBytes(UTF_8);
      this.number = number;
      this.step = step;
    }
  }

  private final String opening;
  private final List<Piece> query;
  private final List<Piece> ending;
  private final long bytes;
  private final long tasks;

  /** Runs the query on Spark, unless {@code folder} holds its log from an earlier time. */
  SeedLog(Path folder) throws IOException {
    Path file = folder.resolve("seed");
    if (!Files.exists(file)) {
      Files.move(run(folder), file);
    }
    String log = Files.readString(file);
    int queryStart = log.indexOf("{\"Event\":\"org.apache.spark.sql");
    int queryEnd = log.indexOf("{\"Event\":\"SparkListenerApplicationEnd");
    opening = log.substring(0, queryStart);
    query = pieces(log.substring(queryStart, queryEnd));
    ending = pieces(log.substring(queryEnd));
    bytes = (long) queryEnd - queryStart;
    tasks =
        log.lines().filter(line -> line.startsWith("{\"Event\":\"SparkListenerTaskEnd")).count();
  }

  int copiesForBytes(long size) {
    return (int) Math.max(1, Math.round((double) size / bytes));
  }

  int copiesForTasks(long count) {
    return (int) Math.ceilDiv(count, tasks);
  }

  long tasks(int copies) {
    return copies * tasks;
  }

  void write(int copies, OutputStream out) throws IOException {
    out.write(opening.getBytes(UTF_8));
    for (int copy = 0; copy < copies; copy++) {
      write(query, copy, out);
    }
    write(ending, copies - 1, out);
  }

  private static void write(List<Piece> pieces, int copy, OutputStream out) throws IOException {
    for (Piece piece : pieces) {
      out.write(piece.text);
      if (piece.step > 0) {
        out.write(Long.toString(piece.number + copy * piece.step).getBytes(UTF_8));
      }
    }
  }

  private static List<Piece> pieces(String text) {
    List<Piece> pieces = new ArrayList<>();
    int from = 0;
    for (Matcher field = SHIFTED.matcher(text); field.find(); from = field.end()) {
      long step =
          field.group(1) != null ? TASK_ID_STEP : field.group(2) != null ? TIME_STEP : ID_STEP;
      String before = text.substring(from, field.start(3));
      for (String number : field.group(3).split(",", -1)) {
        pieces.add(new Piece(before, Long.parseLong(number), step));
        before = ",";
      }
    }
    pieces.add(new Piece(text.substring(from), 0, 0));
    return pieces;
  }

  private static Path run(Path folder) {
    SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .appName("replay benchmark")
            .config("spark.ui.enabled", false)
            .config("spark.eventLog.enabled", true)
            .config("spark.eventLog.dir", folder.toString())
            .config("spark.eventLog.compress", false)
            .config("spark.eventLog.rolling.enabled", false)
            .config("spark.sql.autoBroadcastJoinThreshold", -1)
            .config("spark.sql.shuffle.partitions", 400)
            .config("spark.sql.adaptive.coalescePartitions.enabled", false)
            .getOrCreate();
    Path log = folder.resolve(spark.sparkContext().applicationId());
    spark.sql(QUERY).write().format("noop").mode("overwrite").save();
    spark.stop();
    return log;
  }
}
