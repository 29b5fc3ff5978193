package dev.unskew.integration.formats;

import static dev.unskew.testing.Shop.JOINED;

import dev.unskew.testing.Differential;
import dev.unskew.testing.Shop;
import dev.unskew.testing.TestSpark;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads, writes and MERGE on a table format whose extension is loaded beside Unskew. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TableFormatContract {
  private static final String MERGE =
      "MERGE INTO target t USING orders s ON t.customer_id = s.customer_id AND ";
  private static final String UPDATE = " WHEN MATCHED THEN UPDATE SET credit = s.order_id";
  private static final String INSERT =
      " WHEN NOT MATCHED THEN INSERT (customer_id, credit) VALUES (s.customer_id, -s.order_id)";

  private int tables;

  /** What the session needs for this format. */
  abstract Map<String, String> settings();

  /** The USING clause of a table that rewrites its files, or of one that marks deleted rows. */
  abstract String using(boolean marksDeletes);

  /** The start of the error class for two source rows that match one target row. */
  abstract String duplicateMatchError();

  @BeforeAll
  void startSpark() {
    TestSpark.restart(settings());
    Shop.create(Shop.ORDERS);
  }

  @AfterAll
  void stopSpark() {
    TestSpark.stop();
  }

  @Test
  void joinReadsFromATable() {
    TestSpark.session().sql("CREATE TABLE stored " + using(false) + " AS SELECT * FROM orders");
    Differential.query("SELECT * FROM customers LEFT JOIN stored USING (customer_id)")
        .assertLane("preserved-join");
  }

  @Test
  void joinIsWrittenToATable() {
    after("CREATE TABLE target " + using(false) + " AS SELECT * FROM " + JOINED)
        .assertLaneOnTheWay("split-join");
  }

  @Test
  void joinIsWrittenToATablePartitionedByItsKey() {
    after(
            "CREATE TABLE target %s PARTITIONED BY (customer_id) AS SELECT * FROM %s"
                .formatted(using(false), JOINED))
        .assertLaneOrReason();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mergeWithAHotKeyAndNullKeysInTheSource(boolean marksDeletes) {
    merge(marksDeletes, "s.order_id * 7 = t.credit" + UPDATE + INSERT).assertLaneOrReason();
  }

  /** Orders 0 and 280 both belong to customer 7, and come from the first and last map task. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mergeFailsOnTwoMatchesInDifferentSlices(boolean marksDeletes) {
    String twoMatches = "s.order_id IN (t.credit - 700, t.credit - 420)";
    merge(marksDeletes, twoMatches + UPDATE).assertBothFail(duplicateMatchError());
    merge(marksDeletes, twoMatches + UPDATE + INSERT).assertBothFail(duplicateMatchError());
  }

  private Differential merge(boolean marksDeletes, String clauses) {
    return after(
            "CREATE TABLE target " + using(marksDeletes) + " AS SELECT * FROM accounts",
            MERGE + clauses)
        // AQE's own splitting could hide a duplicate too.
        .withStock("spark.sql.adaptive.enabled", false);
  }

  /** The rows of a new table {@code target} after these statements. */
  private Differential after(String... statements) {
    return Differential.query(
        String.join(";\n", statements),
        spark -> {
          String table = "target_" + tables++;
          for (String statement : statements) {
            spark.sql(statement.replace("target", table));
          }
          return spark.table(table);
        });
  }
}
