package dev.unskew.differential;

import static dev.unskew.testing.Differential.query;
import static dev.unskew.testing.Shop.JOINED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.testing.Differential;
import dev.unskew.testing.Run;
import dev.unskew.testing.Shop;
import dev.unskew.testing.TestSpark;
import java.util.function.Function;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** File writes above a lane: the same rows, in the order asked for, in few files. */
@ExtendWith(Shop.class)
class WriteTest {
  @Test
  void plainWrite() {
    write(Dataset::write, "SELECT * FROM written").assertLaneOnTheWay("split-join");
  }

  @Test
  void partitionedByTheJoinKeyWithSeveralKeysInTheHotPartition() {
    write(joined -> joined.write().partitionBy("customer_id"), "SELECT * FROM written")
        .assertLaneOrReason();
  }

  @Test
  void repartitionByTheKeyStillGivesOneFileForEachKey() {
    Run run =
        write(
                joined ->
                    joined
                        .repartition(joined.col("customer_id"))
                        .write()
                        .partitionBy("customer_id"),
                "SELECT customer_id, count(DISTINCT _metadata.file_path) AS files FROM written GROUP BY customer_id")
            .assertLaneOrReason();
    assertThat(run.column("files")).containsOnly(1L);
  }

  @Test
  void eachFileKeepsTheOrderThatWasAskedFor() {
    Run run =
        write(
                joined -> joined.sortWithinPartitions("customer_id").write(),
                """
                SELECT DISTINCT keys = array_sort(keys) AS sorted
                FROM (SELECT collect_list(customer_id) AS keys FROM written GROUP BY _metadata.file_path)
                """)
            .assertLaneOrReason();
    assertThat(run.column("sorted")).containsExactly(true);
  }

  @Test
  void coalesceStillGivesOneFile() {
    write(
            joined -> joined.coalesce(1).write(),
            "SELECT count(DISTINCT _metadata.file_path), count(*) FROM written")
        .assertSameRows();
  }

  @Test
  void bucketedByTheJoinKey() {
    query(
            "a bucketed write",
            spark -> {
              spark
                  .sql("SELECT * FROM " + JOINED)
                  .write()
                  .mode("overwrite")
                  .bucketBy(4, "customer_id")
                  .sortBy("customer_id")
                  .saveAsTable("bucketed_result");
              return spark.sql(
                  "SELECT customer_id, count(*), sum(total) FROM bucketed_result GROUP BY customer_id");
            })
        .assertLaneOrReason();
  }

  /** Writes the join, then runs a query on {@code written}, unforced. */
  private static Differential write(
      Function<Dataset<Row>, DataFrameWriter<Row>> writer, String check) {
    return query(
        "a write, then " + check,
        spark -> {
          String folder = TestSpark.scratchFolder().toString();
          writer.apply(spark.sql("SELECT * FROM " + JOINED)).parquet(folder);
          spark.conf().set("spark.unskew.testing.force", false);
          return spark.sql(check.replace("written", "parquet.`" + folder + "`"));
        });
  }
}
