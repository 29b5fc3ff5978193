package dev.unskew.sample;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The map tasks' samples of one shuffle, added up on the driver in bounded memory. It sees what
 * block sizes hide: a partition that Spark has averaged or that compresses well, and a key with
 * enough rows to explode a join.
 */
public final class ShuffleSample {
  private static final int MOST_KEYS = 1 << 16;

  /** A map task's bytes are kept by partition only where one holds this share of them. */
  private static final double NOTABLE_SHARE = 0.1;

  /** What was sampled of a partition or of a key. */
  public static class Tally {
    private int hits;
    private double rows;
    private double bytes;
    private double variance;

    void add(int size, double weight) {
      hits++;
      rows += weight;
      bytes += weight * size;
      variance += weight * (weight - 1) * size * size;
    }

    public int hits() {
      return hits;
    }

    public double rows() {
      return rows;
    }

    public double bytes() {
      return bytes;
    }

    /** The estimate less three standard errors, so that chance seldom looks like skew. */
    public double leastBytes() {
      return Math.max(0, bytes - 3 * Math.sqrt(variance));
    }

    public double leastRows() {
      return bytes == 0 ? 0 : rows * leastBytes() / bytes;
    }
  }

  /** A sampled key. */
  public static final class KeyTally extends Tally {
    private final int hash;
    private @Nullable KeyName name;

    private KeyTally(int hash) {
      this.hash = hash;
    }

    public int hash() {
      return hash;
    }

    public @Nullable KeyName name() {
      return name;
    }
  }

  private final Tally[] partitions;
  private final Map<Integer, KeyTally> keys = new HashMap<>();
  private final Map<Integer, Map<Integer, Double>> notableBlocks = new HashMap<>();
  private final BitSet mapTasks = new BitSet();
  private double widestStride;

  ShuffleSample(int partitions) {
    this.partitions = new Tally[partitions];
    Arrays.setAll(this.partitions, p -> new Tally());
  }

  public synchronized void add(MapSample sample) {
    if (mapTasks.get(sample.mapTask())) {
      return; // A retry or a speculative copy.
    }
    mapTasks.set(sample.mapTask());
    widestStride = Math.max(widestStride, sample.stride());
    Map<Integer, Double> blocks = new HashMap<>();
    double total = 0;
    for (int i = 0; i < sample.hashes().length; i++) {
      int partition = Math.floorMod(sample.hashes()[i], partitions.length);
      partitions[partition].add(sample.sizes()[i], sample.rows()[i]);
      keys.computeIfAbsent(sample.hashes()[i], KeyTally::new)
          .add(sample.sizes()[i], sample.rows()[i]);
      double bytes = (double) sample.sizes()[i] * sample.rows()[i];
      blocks.merge(partition, bytes, Double::sum);
      total += bytes;
    }
    sample.names().forEach((hash, name) -> keys.computeIfAbsent(hash, KeyTally::new).name = name);
    for (Map.Entry<Integer, Double> block : blocks.entrySet()) {
      if (block.getValue() >= NOTABLE_SHARE * total) {
        notableBlocks
            .computeIfAbsent(block.getKey(), p -> new HashMap<>())
            .put(sample.mapTask(), block.getValue());
      }
    }
    if (keys.size() > MOST_KEYS) {
      forgetRareKeys();
    }
  }

  private void forgetRareKeys() {
    for (int hits = 1; keys.size() > MOST_KEYS / 2; hits *= 2) {
      int rare = hits;
      keys.values().removeIf(key -> key.hits() <= rare);
    }
  }

  /** Whether every one of so many map tasks has reported. */
  public synchronized boolean covers(int allMapTasks) {
    return mapTasks.cardinality() == allMapTasks;
  }

  public synchronized Tally partition(int partition) {
    return partitions[partition];
  }

  /** A size that the partition all but surely stays under, even if nothing of it was sampled. */
  public synchronized double mostBytes(int partition) {
    Tally tally = partitions[partition];
    return tally.bytes + 3 * Math.sqrt(tally.variance) + 10 * widestStride;
  }

  /** The keys that were sampled more than once, or whose count is exact. */
  public synchronized Collection<KeyTally> frequentKeys() {
    return keys.values().stream().filter(key -> key.leastRows() > 0).toList();
  }

  /** The bytes that each map task wrote to a partition, for those tasks where it stood out. */
  public synchronized Map<Integer, Double> notableBlocks(int partition) {
    return Map.copyOf(notableBlocks.getOrDefault(partition, Map.of()));
  }
}
