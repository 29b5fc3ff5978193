package dev.unskew.runner.query;

import dev.unskew.core.BadInputException;
import dev.unskew.runner.SparkErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.util.StringUtils;
import scala.jdk.javaapi.CollectionConverters;

/** SQL statements, the last of which gives the result. Those before it set the scene. */
public record Script(String name, List<String> statements) {
  private static final int MAX_BYTES = 16 << 20;

  /** Reads a file, or standard input for {@code -}. */
  public static Script read(String file) {
    try (InputStream in = file.equals("-") ? System.in : Files.newInputStream(Path.of(file))) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new BadInputException(file + ": is larger than 16 MiB, the limit for SQL");
      }
      String text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return of(file.equals("-") ? "standard input" : file, text.replaceFirst("^\uFEFF", ""));
    } catch (NoSuchFileException problem) {
      throw new BadInputException(file + ": no such file", problem);
    } catch (CharacterCodingException problem) {
      throw new BadInputException(file + ": is not UTF-8 text", problem);
    } catch (IOException problem) {
      throw new BadInputException(file + ": cannot be read (" + problem + ")", problem);
    }
  }

  public static Script of(String name, String text) {
    List<String> statements =
        CollectionConverters.asJava(StringUtils.splitSemiColon(text, true)).stream()
            .filter(statement -> !statement.isBlank())
            .toList();
    if (statements.isEmpty()) {
      throw new BadInputException(name + ": holds no SQL statement");
    }
    return new Script(name, statements);
  }

  /** Refuses, before anything runs, a script whose last statement is not a mere query. */
  public void requireQuery(SparkSession session, String because) {
    ParserInterface parser = session.sessionState().sqlParser();
    checkSyntax(session);
    try {
      parser.parseQuery(statements.getLast());
    } catch (ParseException problem) {
      throw new BadInputException(
          name + ": the last statement must be a query, since " + because, problem);
    }
  }

  /** Runs every statement but the last. */
  public void prepare(SparkSession session) {
    checkSyntax(session);
    for (int i = 0; i < statements.size() - 1; i++) {
      sql(session, i);
    }
  }

  /** Plans the last statement anew; Spark runs it at once if it is a command. */
  public Dataset<Row> result(SparkSession session) {
    return sql(session, statements.size() - 1);
  }

  private Dataset<Row> sql(SparkSession session, int index) {
    return SparkErrors.about(placeOf(index), () -> session.sql(statements.get(index)));
  }

  private void checkSyntax(SparkSession session) {
    for (int i = 0; i < statements.size(); i++) {
      try {
        session.sessionState().sqlParser().parsePlan(statements.get(i));
      } catch (ParseException problem) {
        throw SparkErrors.explain(placeOf(i), problem);
      }
    }
  }

  private String placeOf(int index) {
    return statements.size() == 1 ? name : name + ", statement " + (index + 1);
  }
}
