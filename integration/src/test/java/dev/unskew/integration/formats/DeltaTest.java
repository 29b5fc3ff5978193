package dev.unskew.integration.formats;

import java.util.Map;

class DeltaTest extends TableFormatContract {
  @Override
  Map<String, String> settings() {
    return Map.of(
        "spark.sql.extensions",
            "dev.unskew.UnskewExtension,io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.databricks.delta.snapshotPartitions", "1");
  }

  @Override
  String using(boolean marksDeletes) {
    return "USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = '%b')"
        .formatted(marksDeletes);
  }

  @Override
  String duplicateMatchError() {
    return "DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE";
  }
}
