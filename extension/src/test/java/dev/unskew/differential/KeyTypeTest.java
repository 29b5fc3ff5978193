package dev.unskew.differential;

import static dev.unskew.testing.Differential.query;
import static dev.unskew.testing.TestSpark.session;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unskew.testing.Shop;
import dev.unskew.testing.TestSpark;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys of every type, and values that are equal although their bytes differ. */
@ExtendWith(Shop.class)
class KeyTypeTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "repeat(string(@), 9)",
        "CAST(@ AS DECIMAL(38, 10))",
        "timestamp_seconds(@)",
        "binary(string(@))",
        "array(@, NULL)",
        "named_struct('id', @, 'name', string(@))"
      })
  void joinKey(String key) {
    query(
            "SELECT * FROM orders o FULL JOIN customers c ON %s = %s"
                .formatted(key.replace("@", "o.customer_id"), key.replace("@", "c.customer_id")))
        .assertLane("preserved-join");
  }

  @Test
  void compositeKey() {
    query(
            "SELECT * FROM orders o LEFT JOIN customers c ON o.customer_id = c.customer_id AND quantity = tier")
        .assertLane("split-join");
  }

  @Test
  void nullSafeKeyTellsNullFromZero() {
    query("SELECT * FROM orders o JOIN customers c ON nullif(o.customer_id, 7) <=> c.customer_id")
        .assertLane("split-join");
  }

  @Test
  void bothZerosAndBothNansAreOneKeyEach() {
    double otherNan = Double.longBitsToDouble(0x7ff8_0000_0000_0123L);
    List<Double> values = List.of(0.0, -0.0, Double.NaN, otherNan, 1.5);
    TestSpark.table(
        "spellings",
        "id INT, k DOUBLE",
        IntStream.range(0, 100).mapToObj(id -> RowFactory.create(id, values.get(id % 5))).toList());
    assertEqualKeysStayTogether();
    query("SELECT size(collect_set(k)) FROM spellings GROUP BY id < 90").assertLaneOrReason();
  }

  @Test
  void collatedKeysThatDifferInCase() {
    assumeTrue(TestSpark.isAtLeast(4, 0), "Spark 3.5 has no collations");
    TestSpark.table(
        "spellings",
        "SELECT id, collate(elt(int(id % 5) + 1, 'a', 'A', 'b', 'B', 'c'), 'UTF8_LCASE') AS k FROM range(100)",
        TestSpark.MAP_TASKS);
    assertEqualKeysStayTogether();
  }

  private static void assertEqualKeysStayTogether() {
    query(
            "SELECT * FROM (SELECT * FROM spellings WHERE id < 4) a FULL JOIN spellings b ON a.k = b.k")
        .assertLane();
    query(
            "SELECT *, row_number() OVER (PARTITION BY k ORDER BY id), sum(id) OVER (PARTITION BY k) FROM spellings")
        .assertLane("window");
    query(
            "SELECT *, rank() OVER (ORDER BY k), dense_rank() OVER (ORDER BY k), sum(id) OVER (ORDER BY k) FROM spellings")
        .assertLane("window");
    query("SELECT median(id), count(*) FROM spellings GROUP BY k").assertLane("heavy-aggregate");
  }

  @Test
  void charColumnsOfDifferentLengths() {
    session().sql("CREATE TABLE short_codes (code CHAR(3), id BIGINT) USING parquet");
    session().sql("CREATE TABLE long_codes (code CHAR(5), tier INT) USING parquet");
    session().sql("INSERT INTO short_codes SELECT string(customer_id), order_id FROM orders");
    session().sql("INSERT INTO long_codes SELECT string(customer_id), tier FROM customers");
    query("SELECT * FROM long_codes l FULL JOIN short_codes s ON l.code = s.code").assertLane();
  }
}
