package dev.unskew.sample;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A bounded sample of a stream of unknown length, in which a row's chance follows its size. It aims
 * at random points along the stream's bytes, so a row that it skips costs one subtraction.
 */
public final class Sampler<T> {
  /** A sampled row, which stands for {@code rows} rows of its size. */
  public record Drawn<T>(T value, int size, double rows) implements Serializable {
    public double bytes() {
      return rows * size;
    }
  }

  private record Entry<T>(T value, int size, double lot) {}

  private final SplittableRandom random;
  private final List<Entry<T>> entries = new ArrayList<>();
  private int capacity;
  private double stride;
  private long bytesToSkip;

  /**
   * The sample begins with a row for about every {@code stride} bytes, and thins out as it fills.
   */
  public Sampler(int capacity, double stride, long seed) {
    this.capacity = capacity;
    this.stride = stride;
    this.random = new SplittableRandom(seed);
    aim();
  }

  /** Passes a row. If this returns true, the caller must {@link #add} it. */
  public boolean wants(int size) {
    bytesToSkip -= size;
    return bytesToSkip < 0;
  }

  /** Keeps at most so many rows from now on. */
  public void limitTo(int rows) {
    capacity = Math.min(capacity, rows);
  }

  public void add(T value, int size) {
    entries.add(new Entry<>(value, size, random.nextDouble() * chance(size)));
    while (entries.size() > capacity) {
      stride *= 1.5;
      entries.removeIf(entry -> entry.lot() >= chance(entry.size()));
    }
    aim();
  }

  public List<Drawn<T>> drawn() {
    return entries.stream()
        .map(e -> new Drawn<>(e.value(), e.size(), 1 / chance(e.size())))
        .toList();
  }

  /** The bytes between two sampled rows, on average. */
  public double stride() {
    return stride;
  }

  private double chance(int size) {
    return -Math.expm1(-size / stride);
  }

  private void aim() {
    bytesToSkip = (long) (random.nextExponential() * stride);
  }
}
