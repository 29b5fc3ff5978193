package dev.unskew.runner.keys;

import static org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIdentifier;

import dev.unskew.core.BadInputException;
import dev.unskew.runner.SparkErrors;
import dev.unskew.runner.files.TableReader;
import dev.unskew.runner.query.Script;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** A table whose keys are counted, under the name that the user gave it. */
record Source(String name, Dataset<Row> rows) {
  private static final String TABLE = "table:";
  private static final String SQL = "sql:";
  private static final int COLUMNS_LISTED_CHARS = 2000;

  /** Opens a path, {@code table:NAME}, {@code sql:QUERY} or a file that ends in {@code .sql}. */
  static Source open(SparkSession session, String name, TableReader reader) {
    if (name.startsWith(TABLE)) {
      return new Source(
          name, SparkErrors.about(name, () -> session.table(name.substring(TABLE.length()))));
    }
    if (name.startsWith(SQL) || name.toLowerCase(Locale.ROOT).endsWith(".sql")) {
      Script script =
          name.startsWith(SQL)
              ? Script.of("the query", name.substring(SQL.length()))
              : Script.read(name);
      script.requireQuery(session, "its rows are counted");
      script.prepare(session);
      return new Source(script.name(), script.result(session));
    }
    return new Source(name, reader.read(session, name));
  }

  Source where(@Nullable String condition) {
    return condition == null
        ? this
        : new Source(name, SparkErrors.about("--where", () -> rows.where(condition)));
  }

  /** The SQL for a key: a column's name needs no quoting, whatever is in it. */
  String expression(String key) {
    if (Stream.of(rows.columns()).anyMatch(key::equalsIgnoreCase)) {
      return quoteIdentifier(key);
    }
    if (!isExpression(key)) {
      throw noColumn(key);
    }
    try {
      typeOf(key);
      return key;
    } catch (Exception problem) {
      throw problem instanceof AnalysisException analysis
              && String.valueOf(analysis.getCondition()).startsWith("UNRESOLVED_COLUMN")
          ? noColumn(key)
          : SparkErrors.explain(key, problem);
    }
  }

  DataType typeOf(String expression) {
    return rows.selectExpr(expression).schema().apply(0).dataType();
  }

  /** A mistyped name could pass: Spark takes "user" for a function, and "a b" for "a AS b". */
  private boolean isExpression(String key) {
    try {
      ParserInterface parser = rows.sparkSession().sessionState().sqlParser();
      return !key.matches("\\w+") && !(parser.parseExpression(key) instanceof Alias);
    } catch (ParseException _) {
      return false;
    }
  }

  private BadInputException noColumn(String key) {
    String columns =
        StringUtils.abbreviate(String.join(", ", rows.columns()), COLUMNS_LISTED_CHARS);
    return new BadInputException(
        "%s: '%s' is no column, nor an expression of them; its columns are: %s"
            .formatted(name, key, columns));
  }
}
