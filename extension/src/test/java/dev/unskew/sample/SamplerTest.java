package dev.unskew.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.unskew.sample.Sampler.Drawn;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplerTest {
  private static final int ROWS = 200_000;

  /** Every tenth row is wide, a period that a fixed stride would miss or always hit. */
  private static List<Drawn<Boolean>> sample(long seed) {
    Sampler<Boolean> sampler = new Sampler<>(2000, 64, seed);
    for (int row = 0; row < ROWS; row++) {
      boolean wide = row % 10 == 0;
      int size = wide ? 400 : 40;
      if (sampler.wants(size)) {
        sampler.add(wide, size);
      }
    }
    return sampler.drawn();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void estimatesRowsOfEachWidthFromABoundedSample(long seed) {
    List<Drawn<Boolean>> drawn = sample(seed);

    assertThat(drawn).hasSizeBetween(1000, 2000);
    assertThat(drawn.stream().mapToDouble(Drawn::rows).sum()).isCloseTo(ROWS, withinPercentage(12));
    assertThat(drawn.stream().filter(Drawn::value).mapToDouble(Drawn::rows).sum())
        .isCloseTo(ROWS / 10.0, withinPercentage(12));
  }

  @Test
  void aRetriedTaskDrawsTheSameSample() {
    assertThat(sample(7)).isEqualTo(sample(7)).isNotEqualTo(sample(8));
  }
}
