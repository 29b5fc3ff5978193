package dev.unskew.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs programs in a folder, as a user would. */
record Shell(Path folder, Map<String, String> environment) {
  static final Path ROOT = Path.of(System.getProperty("unskew.root"));
  static final String VERSION = System.getProperty("unskew.version");
  private static final int LIMIT_MINUTES = 5;

  record Output(String out, String err) {}

  static Shell in(Path folder) {
    return new Shell(folder, Map.of("SPARK_LOCAL_IP", "127.0.0.1"));
  }

  /** With PySpark's programs on the PATH. Skips the test where .ci/run has not installed them. */
  static Shell withPySpark(Path folder) {
    String conda = System.getenv("UNSKEW_PYSPARK_ENV");
    String java17 = System.getenv("JAVA17_HOME");
    assumeTrue(
        conda != null && java17 != null && Files.exists(Path.of(conda, "bin", "spark-submit")),
        "Needs PySpark in UNSKEW_PYSPARK_ENV, and JAVA17_HOME");
    Map<String, String> environment = new HashMap<>(in(folder).environment);
    environment.put("PATH", conda + "/bin:" + System.getenv("PATH"));
    environment.put("JAVA_HOME", java17);
    return new Shell(folder, environment);
  }

  /** Asserts that the program succeeds. */
  Output run(Object... command) throws IOException, InterruptedException {
    Path out = Files.createTempFile(folder, "out", ".txt");
    Path err = Files.createTempFile(folder, "err", ".txt");
    // Through env, which looks the program up on the new PATH.
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(Stream.of("env"), Stream.of(command).map(String::valueOf)).toList())
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      boolean finished = process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES);
      Output output = new Output(Files.readString(out), Files.readString(err));
      assertThat(finished ? process.exitValue() : -1)
          .as("%s%n%s%n%s", builder.command(), output.out, output.err)
          .isZero();
      return output;
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }
}
