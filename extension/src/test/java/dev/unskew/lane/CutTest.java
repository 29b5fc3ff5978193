package dev.unskew.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.lane.Cut.Side;
import org.junit.jupiter.api.Test;

class CutTest {
  private static final Side HEAVY = new Side(1000, true, false, 0);
  private static final Side LIGHT = new Side(1, true, false, 0);

  @Test
  void slicesTheHeavySide() {
    assertThat(Cut.best(16, HEAVY, LIGHT, 0)).isEqualTo(new Cut(16, 1));
    assertThat(Cut.best(16, LIGHT, HEAVY, 0)).isEqualTo(new Cut(1, 16));
  }

  @Test
  void slicesBothSidesOfAnExplosion() {
    assertThat(Cut.best(16, HEAVY, HEAVY, 1e6)).isEqualTo(new Cut(4, 4));
  }

  @Test
  void capsWhatItRepeats() {
    assertThat(Cut.best(64, HEAVY, HEAVY, 0)).isEqualTo(new Cut(2, 3));
  }

  @Test
  void slicesAKeyThatAMergeCouldNotHold() {
    Side preserved = new Side(1000, true, true, 0);
    assertThat(Cut.best(16, preserved, HEAVY, 1e9)).isEqualTo(new Cut(16, 1));
    assertThat(Cut.best(16, preserved, new Side(1000, true, false, 8), 1e9).right())
        .isGreaterThanOrEqualTo(8);
  }

  @Test
  void leavesASideThatCannotBeCut() {
    assertThat(Cut.best(16, new Side(1000, false, false, 0), LIGHT, 0).left()).isEqualTo(1);
  }
}
