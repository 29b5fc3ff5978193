package dev.unskew.sample;

import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;

/** Carries a map task's sample to the driver. It has no name, so Spark never logs or shows it. */
final class SampleAccumulator extends AccumulatorV2<MapSample, Boolean> {
  private static final long serialVersionUID = 1;

  private final transient @Nullable ShuffleSample onDriver;
  private volatile @Nullable MapSample inTask;

  SampleAccumulator(@Nullable ShuffleSample onDriver) {
    this.onDriver = onDriver;
  }

  @Override
  public void add(MapSample sample) {
    inTask = sample;
  }

  @Override
  public void merge(AccumulatorV2<MapSample, Boolean> task) {
    MapSample sample = ((SampleAccumulator) task).inTask;
    if (onDriver != null && sample != null) {
      onDriver.add(sample);
    }
  }

  @Override
  public boolean isZero() {
    return inTask == null;
  }

  @Override
  public SampleAccumulator copy() {
    SampleAccumulator copy = new SampleAccumulator(null);
    copy.inTask = inTask;
    return copy;
  }

  @Override
  public void reset() {
    inTask = null;
  }

  @Override
  public Boolean value() {
    return !isZero();
  }
}
