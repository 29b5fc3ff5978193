package dev.unskew.cli.spark;

import static dev.unskew.cli.spark.Invocation.ORDERS;
import static dev.unskew.cli.spark.Invocation.SAMPLES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunCommandTest {
  @TempDir Path folder;

  @Test
  void keepsItsJsonForm() throws IOException {
    Invocation.of(
            "run",
            SAMPLES.resolve("totals.sql"),
            "--table",
            "orders=" + ORDERS,
            "--limit",
            2,
            "--format",
            "json")
        .assertSample("run-1.json");
  }

  @Test
  void runsEarlierStatementsAndSavesTheLastOnesRowsOnce() throws IOException {
    String sql = "\uFEFFCREATE TEMP VIEW v AS SELECT ';' AS a;\r\nSELECT * FROM v; -- done";
    Path saved = folder.resolve("saved.json");

    assertThat(run(sql, "--write", saved).outputWith(0)).contains("Saved the rows");
    run("SELECT 2", "--write", saved).assertRefused("--overwrite");
    assertThat(run("SELECT a, a, X'01' FROM t", "--table", "t=" + saved).outputWith(0))
        .containsPattern("; +; +01\n\n1 row\n");
  }

  @Test
  void comparesALaneWithStockSpark() throws IOException {
    String report =
        run(
                "SELECT status, count(*) FROM orders a JOIN orders b USING (status) GROUP BY status",
                "--table",
                "orders=" + ORDERS,
                "--compare",
                "--conf",
                "spark.sql.autoBroadcastJoinThreshold=-1",
                "--conf",
                "spark.sql.shuffle.partitions=4",
                "--conf",
                "spark.unskew.testing.force=true")
            .outputWith(0);

    assertThat(report)
        .containsPattern("Delivered +9")
        .contains("Time on 64 cores (simulated)", "All 3 rows are identical.", "-join");
  }

  @Test
  void failsAndSavesNothingWhenTheRowsDiffer() throws IOException {
    Path saved = folder.resolve("saved");

    assertThat(run("SELECT uuid()", "--compare", "--write", saved).outputWith(1))
        .contains("1 of 1 rows differ");
    assertThat(saved).doesNotExist();
  }

  @Test
  void willNotCompareAStatementThatWrites() throws IOException {
    Path target = folder.resolve("target");

    run("INSERT OVERWRITE DIRECTORY '" + target + "' USING csv SELECT 1", "--compare")
        .assertRefused("must be a query");
    assertThat(target).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELEC 1                    | --limit=1                               | query.sql: Syntax
          SELECT 1; SELECT * FROM t  | --limit=1                               | statement 2
          SELECT 1 / id FROM range(1)| --limit=1                               | Division by zero
          -- nothing                 | --limit=1                               | no SQL statement
          SELECT 1                   | --table=t=absent.csv                    | no such file
          SELECT 1                   | --table=t                               | NAME=PATH
          SELECT 1                   | --conf=spark.sql.shuffle.partitions=few | should be
          SELECT 1                   | --conf=spark.unskew.dryRun=maybe        | true or false
          SELECT 1                   | --conf=spark.unskew.dryrun=true         | spark.unskew.dryRun
          SELECT 1                   | --master=nonsense                       | cannot start
          """)
  void refusesBadInput(String sql, String option, String message) throws IOException {
    run(sql, option).assertRefused(message);
  }

  @Test
  void refusesAMasterThatDoesNotAnswer() throws IOException {
    // Bound, so that it stays ours, but not listening.
    try (Socket closed = new Socket()) {
      closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

      run("SELECT 1", "--master", "spark://localhost:" + closed.getLocalPort())
          .assertRefused("cannot be reached");
    }
  }

  private Invocation run(String sql, Object... options) throws IOException {
    Path file = Files.writeString(folder.resolve("query.sql"), sql);
    return Invocation.of(Stream.concat(Stream.of("run", file), Stream.of(options)).toArray());
  }
}
