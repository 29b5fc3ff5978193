package dev.unskew.bench;

import static java.util.Comparator.comparingDouble;

import dev.unskew.core.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * One whole process, from its start to its exit.
 *
 * @param peakBytes its peak resident memory; 0 where there is no /proc to ask
 */
public record Timing(double seconds, long peakBytes) {
  private static final int POLL_MILLIS = 50;

  public static Timing of(List<String> command, Map<String, String> environment)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().putAll(environment);
    long start = System.nanoTime();
    Process process = builder.start();
    long peak = 0;
    while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      peak = Math.max(peak, peakSoFar(process));
    }
    if (process.exitValue() != 0) {
      throw new IOException(command.getFirst() + " exited with " + process.exitValue());
    }
    return new Timing((System.nanoTime() - start) / 1e9, peak);
  }

  /** The median of some runs, with their range. */
  public static String describe(List<Timing> runs) {
    Timing median = median(runs);
    DoubleSummaryStatistics all = runs.stream().mapToDouble(Timing::seconds).summaryStatistics();
    return String.format(
        Locale.ROOT,
        "%.2f s (%.2f to %.2f), %s",
        median.seconds,
        all.getMin(),
        all.getMax(),
        Units.bytes(median.peakBytes));
  }

  public static Timing median(List<Timing> runs) {
    return runs.stream().sorted(comparingDouble(Timing::seconds)).toList().get(runs.size() / 2);
  }

  private static long peakSoFar(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException _) {
      return 0;
    }
  }
}
