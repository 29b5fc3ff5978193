package dev.unskew.sample;

import java.io.Serializable;
import java.util.Map;

/**
 * One map task's sample, in arrays since thousands of these cross the network.
 *
 * @param stride the bytes between two sampled rows, on average
 * @param hashes each sampled row's key, as Spark's partitioning hashes it
 * @param sizes each sampled row's bytes
 * @param rows how many rows each stands for
 * @param names a few of the keys, by hash
 */
@SuppressWarnings("ArrayRecordComponent")
public record MapSample(
    int mapTask,
    double stride,
    int[] hashes,
    int[] sizes,
    float[] rows,
    Map<Integer, KeyName> names)
    implements Serializable {
  public static final int MOST_ROWS = 512;
}
