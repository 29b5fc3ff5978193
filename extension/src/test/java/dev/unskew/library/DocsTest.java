package dev.unskew.library;

import static dev.unskew.library.SkewJoinTest.assertSame;
import static dev.unskew.testing.TestSpark.session;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the SQL and Java examples of docs/fixing-skew.md against the plain operations. */
class DocsTest {
  private static final String CLASS =
      """
      import dev.unskew.core.keys.*;
      import dev.unskew.library.Unskew;
      import org.apache.spark.sql.*;

      public class Example implements java.util.function.BinaryOperator<Dataset<Row>> {
        public Dataset<Row> apply(Dataset<Row> events, Dataset<Row> users) {
          Dataset<Row> joined = null, totals = null;
          EXAMPLE
          return joined == null ? totals : joined;
        }
      }\
      """;

  private static Dataset<Row> events;
  private static Dataset<Row> users;

  @BeforeAll
  static void createTables() {
    events =
        session()
            .range(0, 60, 1, 3)
            .selectExpr(
                "id AS event_id",
                "CASE WHEN id % 10 < 3 THEN -1 WHEN id % 10 > 6 THEN id % 11 END AS user_id",
                "id % 7 AS amount");
    users = session().range(-1, 8).selectExpr("id AS user_id", "string(id % 3) AS segment");
    events.createOrReplaceTempView("events");
    users.createOrReplaceTempView("users");
  }

  static Stream<String> sqlExamples() throws IOException {
    return examples("sql");
  }

  static Stream<String> javaExamples() throws IOException {
    return examples("java");
  }

  @ParameterizedTest
  @MethodSource("sqlExamples")
  void sqlGivesThePlainRows(String example) {
    assertSame(() -> plain(example), () -> session().sql(example));
  }

  @ParameterizedTest
  @MethodSource("javaExamples")
  @SuppressWarnings("unchecked")
  void javaGivesThePlainRows(String example, @TempDir Path folder) throws Exception {
    Path source =
        Files.writeString(folder.resolve("Example.java"), CLASS.replace("EXAMPLE", example));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();

    try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      var fix =
          (BinaryOperator<Dataset<Row>>) loader.loadClass("Example").getConstructor().newInstance();
      assertSame(() -> plain(example), () -> fix.apply(events, users));
    }
  }

  private static Dataset<Row> plain(String example) {
    return example.contains("mean")
        ? events
            .groupBy("user_id")
            .agg(expr("count(DISTINCT amount) amounts"), expr("avg(amount) mean"))
        : events.join(users, "user_id", "left");
  }

  private static Stream<String> examples(String language) throws IOException {
    Path page = Path.of(System.getProperty("unskew.root"), "docs", "fixing-skew.md");
    return Pattern.compile("(?s)```" + language + "\n(.*?)```")
        .matcher(Files.readString(page))
        .results()
        .map(match -> match.group(1));
  }
}
