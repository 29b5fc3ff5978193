package dev.unskew.testing;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;

/**
 * A whole row as text, to compare by. {@code Row.equals} will not do: it takes -0.0 for 0.0 and
 * compares nested binary values by identity.
 */
public final class RowText {
  private RowText() {}

  /** The text of a row, or of any value in one. */
  public static String of(Object value) {
    if (value instanceof Row row) {
      return IntStream.range(0, row.size())
          .mapToObj(column -> of(row.get(column)))
          .collect(joining(", ", "(", ")"));
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      return elements(map).stream().sorted().collect(joining(", ", "{", "}"));
    }
    if (value instanceof scala.collection.Iterable<?> array) {
      return elements(array).toString();
    }
    if (value instanceof scala.Tuple2<?, ?> entry) {
      return of(entry._1()) + ": " + of(entry._2());
    }
    if (value instanceof byte[] bytes) {
      return "x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof String text) {
      return "'" + text.replace("'", "''") + "'";
    }
    return value == null ? "NULL" : value.toString();
  }

  private static List<String> elements(scala.collection.Iterable<?> collection) {
    List<String> texts = new ArrayList<>();
    collection.foreach(element -> texts.add(of(element)));
    return texts;
  }
}
