package dev.unskew.runner.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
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
import org.apache.spark.sql.catalyst.json.JSONOptions;
import scala.jdk.javaapi.CollectionConverters;

/** Reads JSON: an object on each line, or one array of objects in each file. */
final class JsonTable {
  private JsonTable() {}

  static Dataset<Row> read(SparkSession session, DataFiles files, Map<String, String> options)
      throws IOException {
    JsonFactory json =
        new JSONOptions(
                scala.collection.immutable.Map.from(CollectionConverters.asScala(options)),
                "UTC",
                "")
            .buildJsonFactory();
    if (!options.containsKey("multiLine")) {
      boolean multiLine = false;
      for (FileStatus file : files.files()) {
        boolean likeEarlierFiles = multiLine;
        multiLine = parse(json, files, file, parser -> isOneDocument(parser, likeEarlierFiles));
        if (!multiLine) {
          break;
        }
      }
      options.put("multiLine", String.valueOf(multiLine));
    }
    options.putIfAbsent("mode", "FAILFAST");
    try {
      return session.read().options(options).json(files.pattern());
    } catch (Exception problem) {
      // Spark says that a record is malformed, but not which.
      if (String.valueOf(problem.getMessage()).contains("Malformed records")) {
        for (FileStatus file : files.files()) {
          parse(json, files, file, JsonTable::requireRecords);
        }
      }
      throw problem;
    }
  }

  /** Spark reads one value from a line or a document, and drops without a word what follows it. */
  private static boolean isOneDocument(JsonParser parser, boolean mustBe) throws IOException {
    boolean array = parser.nextToken() == JsonToken.START_ARRAY;
    int firstLine = parser.currentTokenLocation().getLineNr();
    int lastLine = parser.skipChildren().currentLocation().getLineNr();
    boolean document = mustBe || array || lastLine > firstLine;
    if (parser.nextToken() != null
        && (document || parser.currentTokenLocation().getLineNr() == lastLine)) {
      throw new JsonParseException(
          parser, "another value starts here; expected one object a line, or one array");
    }
    return document;
  }

  private static boolean requireRecords(JsonParser parser) throws IOException {
    for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
      if (token.isScalarValue()) {
        throw new JsonParseException(parser, "expected an object, not " + parser.getText());
      }
      if (token == JsonToken.START_OBJECT) {
        parser.skipChildren();
      }
    }
    return true;
  }

  private interface Check {
    boolean test(JsonParser parser) throws IOException;
  }

  private static boolean parse(JsonFactory json, DataFiles files, FileStatus file, Check check)
      throws IOException {
    try (JsonParser parser = json.createParser(files.open(file))) {
      try {
        return check.test(parser);
      } catch (JsonProcessingException problem) {
        throw new BadInputException(
            "%s, line %d: %s"
                .formatted(
                    files.nameOf(file),
                    parser.currentLocation().getLineNr(),
                    problem.getOriginalMessage().replaceFirst(" \\([^(]*\\[Source.*", "")),
            problem);
      }
    }
  }
}
