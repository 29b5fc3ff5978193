package dev.unskew.runner.measure;

import static dev.unskew.runner.TestSpark.SESSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.core.RowCheck;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          (1, map(1, 2)), (2, NULL)       | (2, NULL), (1, map(1, 2))       | All 2 rows are identical
          (1, struct(0.1D + 0.2D))        | (1, struct(0.3D))               | All 1 rows are equal
          (1, 0.3D)                       | (1, 0.3001D)                    | 1 of 1 rows differ
          (1, 1D), (2, 1D)                | (1, double('NaN')), (2, double('inf')) | 2 of 2 rows differ
          (1, 1D), (2, 2D)                | (1, 2D), (2, 1D)                | 2 of 2 rows differ
          (1, int(NULL))                  | (int(NULL), 1)                  | 1 of 1 rows differ
          (1, 1), (1, 1), (2, 2)          | (1, 1), (2, 2), (2, 2)          | 1 of 3 rows differ
          (1, 1)                          | (1, 1), (1, 1)                  | The rows differ: 1 against 2
          (1, 1)                          | (1, 1L)                         | The columns differ
          """)
  void comparesWholeRows(String expected, String actual, String verdict) {
    RowCheck check =
        Rows.compare(SESSION.sql("VALUES " + expected), SESSION.sql("VALUES " + actual));

    assertThat(check.detail()).startsWith(verdict);
    assertThat(check.equal()).isEqualTo(verdict.startsWith("All"));
  }
}
