package dev.unskew.testing;

import static dev.unskew.testing.Differential.query;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The harness notices each kind of difference. */
class DifferentialTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          swapped values | VALUES (1, 2), (3, 4)   | VALUES (1, 4), (3, 2)   | Rows differ
          duplicates     | VALUES 1, 1, 2          | VALUES 1, 2, 2          | Rows differ
          signed zero    | VALUES array(0D)        | VALUES array(-0D)       | Rows differ
          NULL as text   | VALUES 'NULL', NULL     | VALUES NULL, string(NULL) | Rows differ
          order          | VALUES 1, 2             | VALUES 2, 1             | The order differs
          type           | VALUES 1                | VALUES 1L               | Schemas differ
          error          | VALUES 1                | SELECT raise_error('x') | Errors differ
          """)
  void notices(String difference, String stock, String unskew, String message) {
    assertThatThrownBy(query(unskew).against(spark -> spark.sql(stock)).ordered()::assertSameRows)
        .hasMessageStartingWith(message)
        .hasMessageContaining(unskew);
  }

  @Test
  void comparesNestedValuesByContent() {
    query("SELECT array(x'01'), map(1, struct(double('NaN')))").assertNoLane();
  }

  @Test
  void doingNothingIsNoLane() {
    assertThatThrownBy(query("VALUES 1")::assertLane).hasMessageContaining("no HotLane");
  }

  @Test
  void aBrokenQueryProvesNothing() {
    assertThatThrownBy(query("SELECT * FROM nowhere")::assertSameRows)
        .hasMessageStartingWith("Both runs failed with TABLE_OR_VIEW_NOT_FOUND");
  }
}
