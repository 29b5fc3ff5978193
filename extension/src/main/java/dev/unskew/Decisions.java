package dev.unskew;

import dev.unskew.core.Decision;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** What Unskew decided, with hot keys' values, for the process that ran the queries. */
public final class Decisions {
  private Decisions() {}

  /** The decisions about this session's finished queries, oldest first. */
  public static List<Decision> of(SparkSession session) {
    return List.of();
  }
}
