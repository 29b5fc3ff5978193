package dev.unskew.dist;

import static dev.unskew.dist.Shell.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built jar, in the programs that come with PySpark. */
@Tag("slow")
class PySparkIT {
  private static final Path SCRIPTS = ROOT.resolve("dist/src/test/python");
  private static final Path JAR =
      ROOT.resolve("extension/spark-4/target/unskew-spark-4_2.13-" + Shell.VERSION + ".jar");
  private static final String EXTENSION = "spark.sql.extensions=dev.unskew.UnskewExtension";

  @TempDir Path folder;

  @Test
  void theIncidentRunsInALaneAtDefaultSettingsWithNoChangeToItsScript() throws Exception {
    Path script = SCRIPTS.resolve("incident.py");

    Shell.Output stock = run("spark-submit", script);
    Shell.Output unskew = run("spark-submit", "--jars", JAR, "--conf", EXTENSION, script);

    assertThat(results(unskew)).hasSize(2).isEqualTo(results(stock));
    assertThat(unskew.out() + unskew.err()).contains("Unskew: Split", "NULL");
  }

  @Test
  void pythonFunctionsAroundALaneAndThePythonModuleGiveStockRows() throws Exception {
    Shell.Output output =
        run(
            "spark-submit",
            "--jars",
            JAR,
            "--py-files",
            JAR,
            "--conf",
            EXTENSION,
            SCRIPTS.resolve("test_unskew.py"),
            ROOT.resolve("docs/fixing-skew.md"));

    assertThat(output.out()).containsPattern("Ran [1-9]\\d* tests").contains("\nOK\n");
  }

  @Test
  void sparkSqlRunsALane() throws Exception {
    String query =
        """
        SELECT 'result', k, count(*), sum(e.id), max(u.id)
        FROM (SELECT id, IF(id % 5 < 2, NULL, id % 3) AS k FROM range(0, 3000, 1, 4)) e
        LEFT JOIN range(2) u ON k = u.id GROUP BY k ORDER BY k;
        """;
    Files.writeString(
        folder.resolve("job.sql"),
        "SET spark.unskew.enabled=false;\n" + query + "SET spark.unskew.enabled=true;\n" + query);

    Shell.Output output =
        run(
            "spark-sql",
            "--jars",
            JAR,
            "--conf",
            EXTENSION,
            "--conf",
            "spark.unskew.testing.force=true",
            "--conf",
            "spark.eventLog.enabled=true",
            "--conf",
            "spark.eventLog.dir=" + folder,
            "--conf",
            "spark.eventLog.compress=false",
            "--conf",
            "spark.eventLog.rolling.enabled=false",
            "-f",
            "job.sql");

    List<String> rows = results(output);
    assertThat(rows).hasSize(8);
    assertThat(rows.subList(4, 8)).isEqualTo(rows.subList(0, 4));
    assertThat(Shell.in(folder).run("sh", "-c", "grep -h DecisionEvent local-*").out())
        .contains("split-join");
  }

  private Shell.Output run(String program, Object... arguments) throws Exception {
    List<Object> command = new ArrayList<>(List.of(program, "--master", "local[2]"));
    for (String setting :
        List.of(
            "ui.enabled=false", "default.parallelism=64", "sql.autoBroadcastJoinThreshold=-1")) {
      command.addAll(List.of("--conf", "spark." + setting));
    }
    command.addAll(List.of(arguments));
    return Shell.withPySpark(folder).run(command.toArray());
  }

  private static List<String> results(Shell.Output output) {
    return output.out().lines().filter(line -> line.startsWith("result")).toList();
  }
}
