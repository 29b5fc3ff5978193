package dev.unskew.integration.client;

import java.io.IOException;
import org.apache.spark.sql.SparkSession;

/** Runs statements over Spark Connect, and prints each row after its statement's number. */
public final class Client {
  private Client() {}

  /** Takes the server's address, and then the statements. */
  public static void main(String[] args) throws IOException {
    try (SparkSession spark = SparkSession.builder().remote(args[0]).getOrCreate()) {
      for (int statement = 1; statement < args.length; statement++) {
        for (var row : spark.sql(args[statement]).collectAsList()) {
          System.out.println(statement + ": " + row);
        }
      }
    }
  }
}
