package dev.unskew.core.keys;

import static java.util.Collections.singletonList;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinAdviceTest {
  private static final long LEFT_ROWS = 1_000_000_000;
  private static final int ROW_BYTES = 40;

  @ParameterizedTest
  @CsvSource({
    // type, key, its left rows, its right rows, all right rows, AQE on, AQE's verdict, the fix
    "INNER, 7, 1000, 1, 10000000, true, not-needed, none",
    "INNER, , 400000000, 0, 10000000, true, not-needed, none",
    "LEFT, , 400000000, 0, 10000000, true, splits, bypass-nulls",
    "LEFT, 7, 400000000, 1, 10000000, false, skew-join-off, split",
    "LEFT, 7, 400000000, 1, 1000, true, splits, broadcast",
    "RIGHT, 7, 400000000, 1, 1000, true, wrong-side, split",
    "FULL, 7, 400000000, 1, 1000, true, join-type, split",
    "INNER, 7, 10000000, 1, 10000000, true, below-factor, split",
    "SEMI, 7, 1, 1000000, 10000000, true, wrong-side, distinct",
    "INNER, 7, 1, 1000000, 10000000, true, below-threshold, split",
    "SEMI, 7, 400000000, 1000000, 10000000, true, splits, salt",
    "INNER, 7, 5000, 5000, 10000000, true, exploding-join, check-duplicates"
  })
  void judgesAJoin(
      JoinType type,
      Integer key,
      long left,
      long right,
      long rightRows,
      boolean aqeOn,
      String aqe,
      String fix) {
    JoinKey hot =
        JoinKey.of(type, singletonList(key), left, right, left * ROW_BYTES, right * ROW_BYTES);

    JoinAdvice advice = new JoinAdvice(type, table(LEFT_ROWS), table(rightRows), List.of(hot));

    assertThat(advice.aqe(new JoinAdvice.Aqe(aqeOn, 256 << 20, 5)).id()).isEqualTo(aqe);
    assertThat(advice.fix().id()).isEqualTo(fix);
  }

  private static KeyProfile table(long rows) {
    return new KeyProfile(
        List.of("k"),
        rows,
        rows * ROW_BYTES,
        1,
        rows,
        false,
        List.of(),
        0,
        new Balance(200, 0, 0, 0));
  }
}
