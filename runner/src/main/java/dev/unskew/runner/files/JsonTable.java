package dev.unskew.runner.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.unskew.core.BadInputException;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads JSON: an object on each line, or one array of objects in each file. */
final class JsonTable {
  private static final JsonFactory JSON = new JsonFactory();

  private JsonTable() {}

  static Dataset<Row> read(SparkSession session, DataFiles files, Map<String, String> options)
      throws IOException {
    if (!options.containsKey("multiLine")) {
      boolean multiLine = false;
      for (FileStatus file : files.files()) {
        multiLine = isOneDocument(files, file, multiLine);
        if (!multiLine) {
          break;
        }
      }
      options.put("multiLine", String.valueOf(multiLine));
    }
    options.putIfAbsent("mode", "FAILFAST");
    return session.read().options(options).json(files.pattern());
  }

  /** Spark reads one value from a line or a document, and drops without a word what follows it. */
  private static boolean isOneDocument(DataFiles files, FileStatus file, boolean mustBe)
      throws IOException {
    String name = files.files().size() == 1 ? files.name() : file.getPath().toString();
    try (JsonParser parser = JSON.createParser(files.open(file))) {
      boolean array = parser.nextToken() == JsonToken.START_ARRAY;
      int firstLine = parser.currentTokenLocation().getLineNr();
      int lastLine = parser.skipChildren().currentLocation().getLineNr();
      boolean document = mustBe || array || lastLine > firstLine;
      if (parser.nextToken() != null) {
        int nextLine = parser.currentTokenLocation().getLineNr();
        if (document || nextLine == lastLine) {
          throw new BadInputException(
              "%s: another value starts on line %d; expected one object a line, or one array"
                  .formatted(name, nextLine));
        }
      }
      return document;
    } catch (JsonProcessingException problem) {
      String line = problem.getLocation() == null ? "" : ", line " + problem.getLocation().getLineNr();
      throw new BadInputException(name + line + ": " + problem.getOriginalMessage(), problem);
    }
  }
}
