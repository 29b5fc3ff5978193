package dev.unskew.integration.cluster;

import dev.unskew.integration.Jvm;
import dev.unskew.testing.Shop;
import dev.unskew.testing.TestSpark;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/** A standalone master and two workers, each in its own JVM, on loopback. */
final class Cluster implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final Path home = TestSpark.scratchFolder();
  private final List<Jvm> workers = new ArrayList<>();
  private final int port;
  private final Jvm master;

  Cluster() throws IOException {
    // Workers want a distribution, although executors get their class path from the application.
    Files.createDirectories(home.resolve("jars"));
    try (ServerSocket free = new ServerSocket(0, 0, LOOPBACK)) {
      port = free.getLocalPort();
    }
    master =
        daemon(
            "org.apache.spark.deploy.master.Master", "127.0.0.1", "--port", String.valueOf(port));
    await("the master to listen", this::masterListens);
    addWorker();
    addWorker();
  }

  /** Replaces the shared session by an application on this cluster, with {@link Faults} armed. */
  SparkSession submit(int orders, Map<String, String> settings) {
    TestSpark.stop();
    await(
        "the last application's executors to end",
        () -> workers.stream().noneMatch(Jvm::hasChildren));
    Map<String, String> all = new HashMap<>(settings);
    all.put("spark.master", url());
    all.put("spark.plugins", Faults.class.getName());
    all.put("spark.executor.memory", "600m");
    all.put("spark.locality.wait", "0");
    all.put("spark.shuffle.io.maxRetries", "0");
    all.put("spark.executor.extraClassPath", jarsThenFolders());
    // Executors are started by the dozen, so the first ones leave an archive of their classes.
    all.put(
        "spark.executor.extraJavaOptions",
        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+AutoCreateSharedArchive -XX:SharedArchiveFile="
            + home.resolve("executor.jsa"));
    SparkSession spark = TestSpark.restart(all);
    Shop.create(orders);
    awaitExecutors();
    return spark;
  }

  /** Waits until each worker's executor has registered. */
  static void awaitExecutors() {
    await("two executors", () -> TestSpark.session().sparkContext().getExecutorIds().size() == 2);
  }

  /** Decommissions a worker as a cloud's notice does, and starts another in its place. */
  void decommissionWorker() throws IOException, InterruptedException {
    String pid = String.valueOf(workers.get(workers.size() - 1).pid());
    if (new ProcessBuilder("sh", "-c", "kill -s PWR " + pid).start().waitFor() != 0) {
      throw new IOException("Could not signal the worker");
    }
    addWorker();
  }

  static void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new AssertionError("Gave up waiting for " + what);
      }
      Faults.pause(50);
    }
  }

  @Override
  public void close() {
    TestSpark.stop();
    workers.forEach(Jvm::close);
    master.close();
  }

  private void addWorker() throws IOException {
    String folder = home.resolve("worker-" + workers.size()).toString();
    // An address each, since Spark only speculates on another host.
    String host = "127.0.0." + (2 + workers.size());
    workers.add(
        daemon(
            "org.apache.spark.deploy.worker.Worker",
            host,
            "--cores",
            "2",
            "--memory",
            "1g",
            "--work-dir",
            folder,
            url()));
  }

  private Jvm daemon(String mainClass, String host, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-Dspark.master.rest.enabled=false",
                "-Dspark.deploy.maxExecutorRetries=-1",
                "-Dspark.decommission.enabled=true",
                mainClass,
                "--host",
                host,
                "--webui-port",
                "0"));
    command.addAll(List.of(arguments));
    Map<String, String> environment =
        Map.of(
            "SPARK_LOCAL_IP", host,
            "SPARK_HOME", home.toString(),
            "SPARK_LOCAL_DIRS", home.toString(),
            "SPARK_SCALA_VERSION", "2.13",
            "JAVA_HOME", System.getProperty("java.home"));
    return Jvm.start(Jvm.JAVA, Jvm.CLASS_PATH, environment, command.toArray(String[]::new));
  }

  /** The JVM archives no class that follows a folder on the class path. */
  private static String jarsThenFolders() {
    return Jvm.CLASS_PATH.stream()
        .sorted(Comparator.comparing(entry -> !entry.endsWith(".jar")))
        .collect(Collectors.joining(File.pathSeparator));
  }

  private boolean masterListens() {
    try (Socket socket = new Socket(LOOPBACK, port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }

  private String url() {
    return "spark://127.0.0.1:" + port;
  }
}
