package dev.unskew.library;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.rtrim;
import static org.apache.spark.sql.functions.unhex;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** The keys that a fix treats apart, as conditions that are true or false but never NULL. */
final class HotKeys {
  static final int MAX_KEYS = 200;

  private final List<DataType> types;
  private final List<List<@Nullable Object>> values;

  HotKeys(List<DataType> types, List<List<@Nullable Object>> values) {
    if (values.size() > MAX_KEYS) {
      throw new IllegalArgumentException(
          "more than " + MAX_KEYS + " keys are not hot ones; use saltedEverywhere()");
    }
    if (types.stream().anyMatch(Columns::isNested)) {
      throw new IllegalArgumentException(
          "a struct or array cannot be named as a hot key; join on its parts, or use"
              + " saltedEverywhere()");
    }
    for (List<@Nullable Object> value : values) {
      if (value.size() != types.size()) {
        throw new IllegalArgumentException(
            "the key has %s parts, but a hot key has %s".formatted(types.size(), value.size()));
      }
    }
    this.types = types;
    this.values =
        values.stream().filter(value -> value.stream().allMatch(Objects::nonNull)).toList();
  }

  static Column isNull(List<Column> key) {
    return key.stream().map(Column::isNull).reduce(Column::or).orElseThrow();
  }

  /** Whether a key is one of these. One with a NULL is not. */
  Column contain(List<Column> parts) {
    List<Column> key =
        IntStream.range(0, parts.size()).mapToObj(i -> unpadded(parts.get(i), i)).toList();
    Column listed =
        key.size() == 1
            ? key.get(0).isin(values.stream().map(value -> literal(value, 0)).toArray())
            : values.stream().map(value -> equalTo(key, value)).reduce(lit(false), Column::or);
    return coalesce(listed, lit(false));
  }

  private Column equalTo(List<Column> key, List<@Nullable Object> value) {
    return IntStream.range(0, key.size())
        .mapToObj(part -> key.get(part).equalTo(literal(value, part)))
        .reduce(Column::and)
        .orElseThrow();
  }

  /** The inverse of {@link Cells#plain}. */
  private Column literal(List<@Nullable Object> value, int part) {
    Object cell = value.get(part);
    DataType type = types.get(part);
    return type instanceof BinaryType && cell instanceof String
        ? unhex(lit(cell))
        : unpadded(lit(cell).cast(type), part);
  }

  /** Spark pads a CHAR key in some comparisons only, and keys that match must be hot alike. */
  private Column unpadded(Column value, int part) {
    return types.get(part) instanceof StringType ? rtrim(value) : value;
  }
}
