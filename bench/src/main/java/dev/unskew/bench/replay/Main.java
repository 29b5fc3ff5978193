package dev.unskew.bench.replay;

import com.github.luben.zstd.ZstdOutputStream;
import dev.unskew.bench.Timing;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The replay benchmark's command line. */
@Command(
    name = "bench/run replay",
    description = "Times unskew diagnose and Spark's own replay as whole processes, in Markdown.",
    showDefaultValues = true,
    sortOptions = false)
public final class Main implements Callable<Integer> {
  private static final Path ROOT = Path.of(System.getProperty("unskew.root", "."));

  @Option(names = "--megabytes", split = ",", description = "The sizes of the generated logs.")
  private List<Integer> megabytes = List.of(40, 1000);

  @Option(names = "--log", description = "An uncompressed log of your own, to time as well.")
  private List<Path> ownLogs = new ArrayList<>();

  @Option(names = "--runs", description = "Timed runs of each side, in turns; the median counts.")
  private int runs = 3;

  @Option(names = "--tasks", description = "How many tasks to read in a 256 MB heap; 0 for none.")
  private long tasks = 1_000_000;

  @Option(names = "--data", description = "Where generated logs are kept between runs.")
  private Path data = ROOT.resolve("bench/target/data/replay");

  @Option(names = "--generate-only", description = "Stop once the logs exist.")
  private boolean generateOnly;

  @Option(names = "--help", usageHelp = true, description = "Print this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(new CommandLine(new Main()).execute(args));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    SeedLog seed = new SeedLog(Files.createDirectories(data));
    List<Path> logs = new ArrayList<>();
    for (int size : megabytes) {
      logs.add(generate(seed, seed.copiesForBytes(size * 1_000_000L), size + "-mb"));
    }
    logs.addAll(ownLogs);
    int copies = seed.copiesForTasks(tasks);
    Path manyTasks = tasks > 0 ? generate(seed, copies, tasks + "-tasks.zstd") : null;
    if (generateOnly) {
      return 0;
    }
    // This comes first, since the launcher's first run may have to build.
    long sparkClasses = sparkClassesLoaded(logs.getFirst());
    System.out.println("| Log | Size | Spark's replay | unskew diagnose | Faster |");
    System.out.println("|---|--:|--:|--:|--:|");
    for (Path log : logs) {
      race(log);
    }
    System.out.printf("%nSpark classes that diagnose loaded: %d.%n", sparkClasses);
    if (manyTasks != null) {
      Timing timing = diagnose(manyTasks, "-Xmx256m");
      System.out.printf(
          Locale.ROOT,
          "%,d tasks in a 256 MB heap: %.1f s.%n",
          seed.tasks(copies),
          timing.seconds());
    }
    return 0;
  }

  private void race(Path log) throws IOException, InterruptedException {
    List<Timing> spark = new ArrayList<>();
    List<Timing> unskew = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      spark.add(replay(log));
      unskew.add(diagnose(log, ""));
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %d MB | %s | %s | %.1fx |%n",
        log.getFileName(),
        Files.size(log) / 1_000_000,
        Timing.describe(spark),
        Timing.describe(unskew),
        Timing.median(spark).seconds() / Timing.median(unskew).seconds());
  }

  private Path generate(SeedLog seed, int copies, String name) throws IOException {
    Path log = data.resolve(name);
    if (!Files.exists(log)) {
      Path partial = data.resolve(name + ".partial");
      try (OutputStream file = Files.newOutputStream(partial);
          OutputStream out =
              new BufferedOutputStream(
                  name.endsWith(".zstd") ? new ZstdOutputStream(file, 1) : file, 1 << 20)) {
        seed.write(copies, out);
      }
      Files.move(partial, log);
    }
    return log;
  }

  private long sparkClassesLoaded(Path log) throws IOException, InterruptedException {
    Path loaded = data.resolve("classes.txt");
    diagnose(log, "");
    diagnose(log, "-Xlog:class+load:file=" + loaded + "::filecount=0");
    return Files.readAllLines(loaded).stream()
        .filter(line -> line.contains(" org.apache.spark."))
        .count();
  }

  private static Timing diagnose(Path log, String javaOptions)
      throws IOException, InterruptedException {
    List<String> command = List.of(ROOT.resolve("unskew").toString(), "diagnose", log.toString());
    return Timing.of(command, Map.of("UNSKEW_JAVA_OPTS", javaOptions));
  }

  private static Timing replay(Path log) throws IOException, InterruptedException {
    List<String> command =
        List.of(
            System.getProperty("java.home") + "/bin/java",
            "@" + ROOT.resolve("spark-jvm.options"),
            "-Dlog4j2.configurationFile=" + ROOT.resolve("bench/log4j2.properties"),
            "-cp",
            System.getProperty("java.class.path"),
            SparkReplay.class.getName(),
            log.toString());
    return Timing.of(command, Map.of());
  }
}
