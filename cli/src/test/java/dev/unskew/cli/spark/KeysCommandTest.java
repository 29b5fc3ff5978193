package dev.unskew.cli.spark;

import static dev.unskew.cli.spark.Invocation.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeysCommandTest {
  /** 200,000 rows: 40% NULL, 10% of key -1, and the rest distinct. */
  private static final String SKEWED =
      "sql:SELECT CASE WHEN id % 10 = 4 THEN -1 WHEN id % 10 > 4 THEN id END k FROM range(200000)";

  @Test
  void listsASmallTableAndSaysThatItIsSmall() {
    assertThat(Invocation.of("keys", ORDERS, "--by", "STATUS", "--min-count", 2).outputWith(0))
        .containsPattern("Delivered +█+ +3 +50%.*\nShipped +█+ +2 +33%")
        .contains("No other key has more than 1 row.", "too small for skew to matter")
        .doesNotContain("Cancelled");
  }

  @Test
  void keepsItsJsonForms() throws IOException {
    Invocation.of("keys", ORDERS, "--by", "status", "--format", "json").assertSample("keys-1.json");
    Invocation.of(
            "keys",
            ORDERS,
            "--join",
            "sql:SELECT 2 AS id",
            "--on",
            "order_id=id",
            "--top",
            1,
            "--format",
            "json")
        .assertSample("forecast-1.json");
  }

  @Test
  void marksKeysThatStandForNothingAndKeepsKeysAsText() {
    String query = "sql:VALUES NULL, '', 'null', '<b>x', ' a' t(`the key`)";

    String page =
        Invocation.of("keys", query, "--by", "the key, coalesce(NULL, 1)", "--format", "html")
            .outputWith(0);

    assertThat(page.replace("&#39;", "'"))
        .contains("NULL, 1", "'', 1 (empty)", "'null', 1 (placeholder?)", "' a', 1", "&lt;b&gt;x")
        .doesNotContain("<b>x");
  }

  @Test
  void recountsWhenOnlyThatCanSettleTheGate() {
    String passed = Invocation.of("keys", SKEWED, "--by", "k", "--fail-above", "40%").outputWith(0);

    assertThat(passed).containsPattern("NULL +█+ +80,000").contains("at most 3 can help", "Passed");
    assertThat(
            Invocation.of(
                    "keys", SKEWED, "--by", "k", "--fail-above", "0.1", "--where", "k IS NOT NULL")
                .outputWith(1))
        .contains("120,000 rows", "Failed: a key has more than 10% of the rows.");
  }

  @Test
  void forecastsAJoin() {
    String other = "sql:SELECT id - 1 AS j FROM range(2000000)";

    assertThat(
            Invocation.of("keys", SKEWED, "--join", other, "--on", "k=j", "--type", "full")
                .outputWith(0))
        .containsPattern("NULL +80,000 +0 +80,000 +never matches")
        .contains("never splits the left side", "use a split join");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --by=state          | --top=1          | its columns are: order_id, status, amount
          --by=user           | --top=1          | is no column
          --by=status code    | --top=1          | is no column
          --by=lower(state)   | --top=1          | its columns are: order_id, status, amount
          --by=status,        | --top=1          | name is missing
          --by=status         | --top=0          | top must be from 1 to 1000
          --by=status         | --fail-above=10  | write it as 10%
          --by=status         | --where=nonsense | --where
          --join=table:absent | --on=status      | table:absent
          """)
  void refusesBadUsage(String first, String second, String message) {
    Invocation.of("keys", ORDERS, first, second).assertRefused(message);
  }
}
