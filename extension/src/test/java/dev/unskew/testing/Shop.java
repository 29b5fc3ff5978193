package dev.unskew.testing;

import java.util.Map;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The small tables that most tests read: {@code @ExtendWith(Shop.class)}.
 *
 * <ul>
 *   <li>{@code orders}: 40% belong to customer 7 and 15% to nobody. {@code ts} has ties and NULLs.
 *   <li>{@code customers}: customer 7 comes four times, two of them identical, as are two rows that
 *       match no order and two with a NULL key. Some orders' customers are missing.
 *   <li>{@code accounts}: at most one row for each customer.
 * </ul>
 */
public final class Shop implements BeforeAllCallback {
  /** How many orders there are, unless a test says otherwise. */
  public static final int ORDERS = 300;

  /** Orders with their customers: the usual skewed join, as a FROM clause. */
  public static final String JOINED = "orders JOIN customers USING (customer_id)";

  /** Settings under which AQE splits customer 7's partition itself, where it is able to. */
  public static final Map<String, String> EAGER_AQE =
      Map.of(
          "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "1",
          "spark.sql.adaptive.skewJoin.skewedPartitionFactor", "1",
          "spark.sql.adaptive.advisoryPartitionSizeInBytes", "500");

  @Override
  public void beforeAll(ExtensionContext context) {
    if (!TestSpark.session().catalog().tableExists("accounts")) {
      create(ORDERS);
    }
  }

  /** Makes the tables in the shared session. */
  public static void create(int orders) {
    TestSpark.table(
        "orders",
        """
        SELECT id AS order_id,
               int(CASE WHEN id % 20 < 8 THEN 7 WHEN id % 20 < 11 THEN NULL ELSE pmod(hash(id, 1), 25) END) AS customer_id,
               IF(id % 29 = 0, NULL, pmod(hash(id, 2), 60)) AS ts,
               CAST(IF(id % 13 = 0, NULL, pmod(hash(id, 3), 50000) / 100) AS DECIMAL(10, 2)) AS total,
               pmod(hash(id, 4), 5) AS quantity,
               IF(id % 41 = 3, concat('c', id), NULL) AS coupon
        FROM range(ORDERS)
        """
            .replace("ORDERS", String.valueOf(orders)),
        TestSpark.MAP_TASKS);
    TestSpark.table(
        "customers",
        """
        SELECT int(id) AS customer_id, concat('region ', id % 4) AS region, int(id % 5) AS tier FROM range(3, 30)
        UNION ALL VALUES (7, 'twin', 4), (7, 'twin', 4), (7, 'picky', 99), (40, 'idle', 1), (40, 'idle', 1),
                         (NULL, 'nowhere', 0), (NULL, 'nowhere', 0), (0, 'zero', 2)
        """,
        2);
    TestSpark.table(
        "accounts", "SELECT int(id) AS customer_id, id * 100 AS credit FROM range(1, 35, 2)", 2);
  }
}
