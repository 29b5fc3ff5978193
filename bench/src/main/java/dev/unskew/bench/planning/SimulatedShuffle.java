package dev.unskew.bench.planning;

import dev.unskew.sample.KeySampleExec;
import dev.unskew.sample.MapSample;
import java.util.Arrays;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.MapStatus$;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.Option;

/**
 * What the driver knows of a shuffle that was never written.
 *
 * @param hotKeys how many keys are hot, each in a partition of its own and sized by Zipf's law
 * @param hotShare their share of the rows
 */
record SimulatedShuffle(double bytes, int hotKeys, double hotShare) {
  private static final int ROW_BYTES = 100;
  private static final double COMPRESSION = 0.4;

  /** Gives the exchange its map statuses, metrics and key sample, as if its stage had run. */
  ShuffleQueryStageExec finish(ShuffleExchangeExec exchange) {
    int maps = exchange.numMappers();
    int partitions = exchange.numPartitions();
    int shuffle = exchange.shuffleDependency().shuffleId();
    double[] shares = keyShares();
    long[] blocks = new long[partitions];
    double mapBytes = COMPRESSION * bytes / maps;
    Arrays.fill(blocks, (long) (mapBytes * (1 - hotShare) / partitions));
    for (int key = 0; key < hotKeys; key++) {
      blocks[Math.floorMod(hashOf(key), partitions)] += (long) (mapBytes * shares[key]);
    }
    double[] runningShares = shares.clone();
    Arrays.parallelPrefix(runningShares, Double::sum);

    SparkEnv env = SparkEnv.get();
    MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) env.mapOutputTracker();
    tracker.registerShuffle(shuffle, maps, partitions);
    for (int map = 0; map < maps; map++) {
      tracker.registerMapOutput(
          shuffle,
          map,
          MapStatus$.MODULE$.apply(env.blockManager().blockManagerId(), blocks, map, 0));
      ((KeySampleExec) exchange.child()).sample().add(sample(map, bytes / maps, runningShares));
    }
    exchange.metrics().apply("dataSize").set((long) bytes);
    exchange.metrics().apply("shuffleRecordsWritten").set((long) (bytes / ROW_BYTES));
    ShuffleQueryStageExec stage = new ShuffleQueryStageExec(shuffle, exchange, exchange);
    stage.resultOption().set(Option.apply(tracker.getStatistics(exchange.shuffleDependency())));
    return stage;
  }

  private double[] keyShares() {
    double[] weights = new double[hotKeys];
    Arrays.setAll(weights, key -> 1.0 / (key + 1));
    double total = Arrays.stream(weights).sum();
    return Arrays.stream(weights).map(weight -> hotShare * weight / total).toArray();
  }

  private static int hashOf(int key) {
    return 17 * key;
  }

  private static MapSample sample(int map, double mapBytes, double[] runningShares) {
    int drawn = MapSample.MOST_ROWS;
    SplittableRandom random = new SplittableRandom(map + (long) mapBytes);
    int[] hashes = new int[drawn];
    Arrays.setAll(
        hashes,
        i -> {
          int key = ~Arrays.binarySearch(runningShares, random.nextDouble());
          return key < runningShares.length ? hashOf(key) : random.nextInt();
        });
    int[] sizes = new int[drawn];
    Arrays.fill(sizes, ROW_BYTES);
    float[] rows = new float[drawn];
    Arrays.fill(rows, (float) (mapBytes / ROW_BYTES / drawn));
    return new MapSample(map, mapBytes / drawn, hashes, sizes, rows, Map.of());
  }
}
