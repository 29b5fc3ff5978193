package dev.unskew.integration;

import dev.unskew.testing.TestSpark;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A JVM that a test starts, and that ends with everything it started in turn. */
public final class Jvm implements AutoCloseable {
  /** The checkout. */
  public static final Path ROOT = Path.of(System.getProperty("unskew.root"));

  /** This JVM's launcher. */
  public static final String JAVA = System.getProperty("java.home") + "/bin/java";

  /** This JVM's class path. */
  public static final List<String> CLASS_PATH =
      List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));

  private static final int LIMIT_MINUTES = 5;

  private final Process process;
  private final Path output;

  private Jvm(Process process, Path output) {
    this.process = process;
    this.output = output;
  }

  /** Starts a JVM like this one. The arguments are its options, its main class and that one's. */
  public static Jvm start(String... arguments) throws IOException {
    return start(JAVA, CLASS_PATH, Map.of(), arguments);
  }

  public static Jvm start(
      String java, List<String> classPath, Map<String, String> environment, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(java, "@" + ROOT.resolve("spark-jvm.options")));
    command.addAll(List.of("-XX:+UseSerialGC", "-cp", String.join(File.pathSeparator, classPath)));
    command.addAll(List.of(arguments));
    Path output = Files.createDirectories(TestSpark.scratchFolder()).resolve("output.txt");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    builder.environment().putAll(environment);
    Jvm jvm = new Jvm(builder.start(), output);
    Runtime.getRuntime().addShutdownHook(new Thread(jvm::close));
    return jvm;
  }

  public long pid() {
    return process.pid();
  }

  public boolean hasChildren() {
    return process.children().findAny().isPresent();
  }

  /** Waits for the JVM to exit, and returns all that it printed. */
  public String finish() throws IOException, InterruptedException {
    try {
      if (!process.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES)) {
        throw new AssertionError("A JVM hangs; its output is in " + output);
      }
      return Files.readString(output);
    } finally {
      close();
    }
  }

  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
  }
}
