package dev.unskew.load;

import dev.unskew.exec.Sieve;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Cuts a partition into slices of about equal size, by the map tasks that wrote it. */
public final class Slicer {
  /** Every task that shares a block reads all of it, so more of them would gain little. */
  private static final int MOST_SHARES = 4;

  /** A block is shared from this many times a slice's size. */
  private static final double OVERSIZE = 2;

  /**
   * What a sieve keeps of the blocks from {@code startMap} up to {@code endMap}.
   *
   * @param fraction those blocks' part of the partition
   */
  public record Slice(int startMap, int endMap, double fraction, Sieve sieve) {}

  private Slicer() {}

  /** About {@code wanted} slices, given the size of each map task's block. */
  public static List<Slice> byMapTasks(double[] blocks, int wanted, boolean mayShareBlocks) {
    double total = Arrays.stream(blocks).sum();
    double target = total / wanted;
    List<Slice> slices = new ArrayList<>();
    int start = 0;
    double size = 0;
    for (int map = 0; map < blocks.length; map++) {
      // Closes a slice where that leaves it nearest to the target.
      if (size > 0 && blocks[map] > 0 && size + blocks[map] / 2 > target) {
        add(slices, start, map, size / total, mayShareBlocks ? size / target : 1);
        start = map;
        size = 0;
      }
      size += blocks[map];
    }
    add(
        slices,
        start,
        blocks.length,
        total == 0 ? 1 : size / total,
        mayShareBlocks ? size / target : 1);
    return slices;
  }

  private static void add(List<Slice> slices, int start, int end, double fraction, double targets) {
    int shares = targets >= OVERSIZE ? (int) Math.min(MOST_SHARES, Math.round(targets)) : 1;
    for (int share = 0; share < shares; share++) {
      slices.add(new Slice(start, end, fraction, new Sieve(share, shares, false)));
    }
  }

  /**
   * Slices that each read the whole of a small partition and keep an even mix of it. A join's
   * condition then costs each the same, however the rows were ordered over the map tasks.
   */
  public static List<Slice> interleaved(int mapTasks, int wanted) {
    List<Slice> slices = new ArrayList<>();
    for (int share = 0; share < wanted; share++) {
      slices.add(new Slice(0, mapTasks, 1, new Sieve(share, wanted, true)));
    }
    return slices;
  }
}
