package dev.unskew.runner.files;

import static org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIdentifier;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.length;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.nullif;
import static org.apache.spark.sql.functions.substring_index;
import static org.apache.spark.sql.functions.when;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DecimalType;

/** Makes numbers of the text columns that lose nothing by it. Spark's inference makes 007 a 7. */
final class CsvNumbers {
  private static final String NUMBER = "\\A(-?(0|[1-9][0-9]*)(\\.[0-9]+)?)?\\z";
  private static final int LONG_DIGITS = 18;
  private static final int NOT_A_NUMBER = DecimalType.MAX_PRECISION() + 1;

  private CsvNumbers() {}

  /** Reads the table once, to see every value. */
  static Dataset<Row> typed(Dataset<Row> text) {
    String[] names = text.columns();
    Row digits =
        text.select(Stream.of(names).map(CsvNumbers::digits).toArray(Column[]::new)).first();
    return text.select(
        IntStream.range(0, names.length)
            .mapToObj(i -> cast(names[i], digits.getList(i)))
            .toArray(Column[]::new));
  }

  /** The most digits before and after the point; 0 and 0 if the column has no values. */
  private static Column digits(String name) {
    Column value = col(quoteIdentifier(name));
    Column whole = length(substring_index(value, ".", 1));
    return array(
        max(when(value.isNull(), 0).when(value.rlike(NUMBER), whole).otherwise(NOT_A_NUMBER)),
        max(when(value.contains("."), length(value).minus(whole).minus(1)).otherwise(0)));
  }

  private static Column cast(String name, List<Integer> digits) {
    Column value = col(quoteIdentifier(name));
    int whole = digits.getFirst() == null ? 0 : digits.getFirst();
    if (whole == 0 || whole + digits.getLast() >= NOT_A_NUMBER) {
      return value;
    }
    int scale = digits.getLast();
    String type =
        scale == 0 && whole <= LONG_DIGITS
            ? "bigint"
            : "decimal(%d,%d)".formatted(whole + scale, scale);
    return nullif(value, lit("")).cast(type).as(name);
  }
}
