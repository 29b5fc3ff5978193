package dev.unskew.library;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TallyTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void boundsHoldForEveryKeyThroughTrimsAndMerges(int seed) {
    Random random = new Random(seed);
    Map<Long, Long> truth = new HashMap<>();
    List<Tally> tallies = new ArrayList<>();
    for (int task = 0; task < 5; task++) {
      List<Row> rows = new ArrayList<>();
      int shift = random.nextInt(30);
      for (int row = random.nextInt(60_000); row > 0; row--) {
        long key = shift + (long) Math.pow(random.nextDouble(), -4 * seed) % 1_000_000;
        rows.add(RowFactory.create(key * 0x9E3779B97F4A7C15L, key));
        truth.merge(key * 0x9E3779B97F4A7C15L, 1L, Long::sum);
      }
      tallies.add(new TaskCounter(1, false, 8).tally(rows.iterator()).trimmedTo(20));
    }

    Tally merged = Tally.merge(tallies).trimmedTo(30);

    assertThat(merged.entries()).isNotEmpty().hasSizeLessThanOrEqualTo(30);
    assertThat(truth)
        .allSatisfy((id, count) -> {
          Tally.Entry entry = merged.entries().get(id);
          if (entry == null) {
            assertThat(count).isLessThanOrEqualTo(merged.floor());
          } else {
            assertThat(List.of(count, entry.count()))
                .allMatch(rows -> entry.lower() <= rows && rows <= entry.upper());
          }
        });
  }
}
