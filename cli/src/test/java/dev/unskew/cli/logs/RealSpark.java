package dev.unskew.cli.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.luben.zstd.Zstd;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** One of Spark's two lines, run in a JVM of its own and on loopback only. */
enum RealSpark {
  V3_5("3.5", "2.12"),
  V4("4", "2.13");

  /** With -Dunskew.storeLogs, the logs replace those that the quick tests read. */
  private static final boolean STORE = Boolean.getBoolean("unskew.storeLogs");

  final String line;
  private final String scalaVersion;

  RealSpark(String line, String scalaVersion) {
    this.line = line;
    this.scalaVersion = scalaVersion;
  }

  /** The stored log of a script's run on this Spark. */
  Path storedLog(String name) {
    return Unskew.RESOURCES.resolve("logs/" + name + "-spark-" + line + ".zstd");
  }

  /** Runs {@code script} in a new {@code folder}, and returns the log in Spark's default layout. */
  Path run(Script script, Path folder, String... settings) throws Exception {
    Path logs = Files.createDirectories(folder.resolve("logs"));
    Path file = Files.writeString(folder.resolve("script.sql"), script.text());
    List<String> arguments = new ArrayList<>();
    Stream.concat(
            Stream.of(
                "spark.master=local[4]",
                "spark.app.name=" + folder.getFileName(),
                "spark.ui.enabled=false",
                "spark.eventLog.enabled=true",
                "spark.eventLog.dir=" + logs),
            Stream.of(settings))
        .forEach(setting -> arguments.add("-D" + setting));
    arguments.add(Unskew.RESOURCES.resolve("scenarios/RunScenarios.java").toString());
    arguments.addAll(List.of(file.toString(), folder.toString()));
    boolean withUnskew = String.join(" ", settings).contains("dev.unskew");
    Process spark = start(folder, withUnskew, arguments);
    try {
      assertThat(spark.waitFor(10, TimeUnit.MINUTES)).isTrue();
      assertThat(spark.exitValue()).as(() -> lastOutput(folder)).isZero();
    } finally {
      stop(spark);
    }
    return logs;
  }

  /** Starts a JVM in {@code folder}, which becomes a Spark home so that executors can start too. */
  Process start(Path folder, boolean withUnskew, List<String> arguments) throws IOException {
    Path jars = Files.createDirectories(folder.resolve("jars"));
    Files.createFile(folder.resolve("RELEASE"));
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            sparkJars().stream()
                .map(jar -> jar.toUri().toString())
                .collect(Collectors.joining(" ")));
    new JarOutputStream(Files.newOutputStream(jars.resolve("spark.jar")), manifest).close();
    String classPath = jars + "/*";
    if (withUnskew) {
      for (String module : List.of("core", "extension/spark-" + line)) {
        classPath += File.pathSeparator + Unskew.ROOT.resolve(module + "/target/classes");
      }
    }
    List<String> command = new ArrayList<>();
    command.addAll(
        List.of(javaHome() + "/bin/java", "@" + Unskew.ROOT.resolve("spark-jvm.options")));
    command.addAll(
        List.of("-Xmx2g", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("output.txt").toFile());
    builder.environment().put("JAVA_HOME", javaHome());
    builder.environment().put("SPARK_HOME", folder.toString());
    builder.environment().put("SPARK_SCALA_VERSION", scalaVersion);
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    return builder.start();
  }

  static void stop(Process process) throws InterruptedException {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().waitFor();
  }

  static String lastOutput(Path folder) {
    String output = Logs.text(folder.resolve("output.txt"));
    return output.substring(Math.max(0, output.length() - 5000));
  }

  /** Stores a log without what it says of the machine that made it. */
  void store(Path logs, String name) throws IOException {
    if (!STORE) {
      return;
    }
    String text =
        Logs.text(logs)
            .replace(logs.getParent().toString(), "/data")
            .replaceAll(
                Pattern.quote(System.getProperty("java.io.tmpdir")) + "/junit-?\\d*", "/data")
            .lines()
            .map(RealSpark::withoutEnvironment)
            .collect(Collectors.joining("\n", "", "\n"));
    Files.createDirectories(storedLog(name).getParent());
    Files.write(storedLog(name), Zstd.compress(text.getBytes(UTF_8), 19));
  }

  private static String withoutEnvironment(String line) {
    if (!line.contains("Properties\":{")) {
      return line;
    }
    ObjectNode event = (ObjectNode) Unskew.JSON.readTree(line);
    // Emptied and not removed, since Spark's own replay needs them.
    Stream.of(
            "JVM Information",
            "Hadoop Properties",
            "System Properties",
            "Metrics Properties",
            "Classpath Entries")
        .filter(event::has)
        .forEach(event::putObject);
    for (String field : List.of("Properties", "Spark Properties")) {
      if (event.get(field) instanceof ObjectNode properties) {
        properties.remove(
            List.of("spark.driver.extraJavaOptions", "spark.executor.extraJavaOptions"));
      }
    }
    return event.toString();
  }

  private String javaHome() {
    if (this == V4) {
      return System.getProperty("java.home");
    }
    String home = System.getenv("JAVA17_HOME");
    assumeTrue(home != null, "Spark 3.5 runs on JDK 17: set JAVA17_HOME");
    return home;
  }

  private List<Path> sparkJars() throws IOException {
    Path list = Unskew.ROOT.resolve("extension/spark-" + line + "/target/spark.classpath");
    assumeTrue(Files.exists(list), "building every module writes " + list);
    return Stream.of(Files.readString(list).strip().split(File.pathSeparator))
        .map(Path::of)
        .toList();
  }
}
