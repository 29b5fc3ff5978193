package dev.unskew.runner;

import org.apache.spark.sql.SparkSession;

/** The one session that this module's tests share. */
public final class TestSpark {
  public static final SparkSession SESSION =
      SparkSession.builder()
          .master("local[2]")
          .config("spark.ui.enabled", false)
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.sql.shuffle.partitions", 4)
          .getOrCreate();

  private TestSpark() {}
}
