package dev.unskew.bench.interfaces;

import dev.unskew.UnskewExtension;
import dev.unskew.bench.Race;
import dev.unskew.bench.workloads.Tables;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Submits {@code lanes.py} with the built jar, to the PySpark and JDK that the slow tests use. */
record PySparkCases(Path root, Tables tables, int runs) {
  /** Whether both sides gave the same rows. */
  boolean run() throws IOException, InterruptedException {
    String python = System.getenv("UNSKEW_PYSPARK_ENV");
    String java17 = System.getenv("JAVA17_HOME");
    if (python == null || java17 == null) {
      System.out.println("PySpark is left out: set UNSKEW_PYSPARK_ENV and JAVA17_HOME.");
      return true;
    }
    Process finder =
        new ProcessBuilder(root.resolve("unskew").toString(), "jar")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String jar = new String(finder.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
    List<String> command =
        new ArrayList<>(
            List.of(
                python + "/bin/spark-submit",
                "--master=local[2]",
                "--driver-memory=6g",
                "--jars=" + jar,
                "--py-files=" + jar,
                "--conf=spark.sql.extensions=" + UnskewExtension.class.getName(),
                "--conf=spark.ui.enabled=false",
                "--conf=spark.log.level=ERROR"));
    Race.SETTINGS.forEach((key, value) -> command.add("--conf=" + key + "=" + value));
    command.add(root.resolve("bench/src/main/python/lanes.py").toString());
    command.add(String.valueOf(runs));
    for (String table : List.of("orders", "customers", "people_by_surname")) {
      command.add(table + "=" + tables.folderOf(table));
    }
    ProcessBuilder submit = new ProcessBuilder(command).inheritIO();
    submit.environment().put("JAVA_HOME", java17);
    submit.environment().put("PATH", python + "/bin:" + System.getenv("PATH"));
    return submit.start().waitFor() == 0;
  }
}
