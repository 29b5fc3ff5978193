package dev.unskew.integration.formats;

import dev.unskew.testing.TestSpark;
import java.util.Map;

class IcebergTest extends TableFormatContract {
  @Override
  Map<String, String> settings() {
    return Map.of(
        "spark.sql.extensions",
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,dev.unskew.UnskewExtension",
        "spark.sql.defaultCatalog", "lake",
        "spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog",
        "spark.sql.catalog.lake.type", "hadoop",
        "spark.sql.catalog.lake.default-namespace", "shop",
        "spark.sql.catalog.lake.warehouse", TestSpark.scratchFolder().toString());
  }

  @Override
  String using(boolean marksDeletes) {
    return "USING iceberg TBLPROPERTIES ('write.merge.mode' = '%s')"
        .formatted(marksDeletes ? "merge-on-read" : "copy-on-write");
  }

  @Override
  String duplicateMatchError() {
    return "MERGE_CARDINALITY_VIOLATION";
  }
}
