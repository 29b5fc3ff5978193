package dev.unskew.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.unskew.load.Slicer.Slice;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class SlicerTest {
  @Test
  void everyBlockIsReadExactlyOnce() {
    for (int seed = 0; seed < 500; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      double[] blocks = new double[1 + random.nextInt(40)];
      Arrays.setAll(blocks, map -> random.nextBoolean() ? 0 : Math.exp(random.nextDouble(8)));

      double[] read = new double[blocks.length];
      for (Slice slice : Slicer.byMapTasks(blocks, 1 + random.nextInt(50), random.nextBoolean())) {
        for (int map = slice.startMap(); map < slice.endMap(); map++) {
          read[map] += 1.0 / slice.sieve().shares();
        }
      }

      assertThat(Arrays.stream(read))
          .as("seed %d", seed)
          .allSatisfy(times -> assertThat(times).isCloseTo(1, within(1e-9)));
    }
  }

  @Test
  void evenBlocksMakeEvenSlices() {
    double[] blocks = new double[60];
    Arrays.fill(blocks, 10);

    assertThat(Slicer.byMapTasks(blocks, 12, true))
        .hasSize(12)
        .allSatisfy(slice -> assertThat(slice.endMap() - slice.startMap()).isEqualTo(5));
  }

  @Test
  void aBlockThatHoldsNearlyAllIsSharedOnlyIfAllowed() {
    double[] blocks = {0, 1000, 0};

    List<Slice> shared = Slicer.byMapTasks(blocks, 3, true);

    assertThat(shared).extracting(slice -> slice.sieve().share()).containsExactly(0, 1, 2);
    assertThat(Slicer.byMapTasks(blocks, 3, false)).hasSize(1);
  }
}
