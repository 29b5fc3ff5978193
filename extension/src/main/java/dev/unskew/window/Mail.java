package dev.unskew.window;

import dev.unskew.exec.RowSource;
import java.io.Serializable;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.ShuffledRowRDDPartition;

/**
 * The small shuffle through which a key's ranges learn of each other. Each range writes once, and
 * each reads only the blocks that it needs. Its partitions are channels: one for the summaries, and
 * one for each frame's heads and tails.
 */
record Mail(ShuffledRowRDD shuffle) implements Serializable {
  static final int SUMMARIES = 0;

  static int heads(int frame) {
    return 1 + 2 * frame;
  }

  static int tails(int frame) {
    return 2 + 2 * frame;
  }

  static int channels(int frames) {
    return 1 + 2 * frames;
  }

  /** What these tasks wrote to a channel. Only one task's rows have a known order. */
  RowSource read(int channel, int startTask, int endTask) {
    PartialReducerPartitionSpec blocks =
        new PartialReducerPartitionSpec(channel, startTask, endTask, 0);
    return RowSource.of(shuffle.compute(new ShuffledRowRDDPartition(0, blocks), TaskContext.get()));
  }
}
