package dev.unskew.lane;

import dev.unskew.load.Load;
import dev.unskew.load.Loads;
import dev.unskew.load.Region;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledJoin;

/**
 * Decides when to take a side's NULL keys around a join. That costs a small shuffle of its other
 * rows, and pays where slicing the side would need a second pass, or it is too heavy to repeat.
 */
public final class NullBypass {
  private NullBypass() {}

  /**
   * The decision for each side of each join in a region. Partitions that agree can share a lane.
   */
  public static List<Boolean> in(SparkPlan region, Loads loads, int partition, int tasks) {
    return Region.operators(region)
        .filter(ShuffledJoin.class::isInstance)
        .flatMap(join ->
            Stream.of(Join.LEFT, Join.RIGHT).map(side -> pays(join, side, loads, partition, tasks)))
        .toList();
  }

  static boolean pays(SparkPlan join, int side, Loads loads, int partition, int tasks) {
    Load own = loads.of(LaneBuilder.inputOf(join, side));
    double rows = own.rows[partition];
    double otherRows = loads.of(LaneBuilder.inputOf(join, 1 - side)).rows[partition];
    return tasks > 1
        && own.isMostlyNull(partition)
        && rows > otherRows / tasks
        && (Join.of((ShuffledJoin) join).judges(1 - side) || rows < otherRows);
  }
}
